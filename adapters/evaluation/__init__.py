"""Scoring the engine on the LoCoMo and LongMemEval files. `mge eval --help` describes the measures.

json_objects -> locomo or longmemeval -> histories -> running, judging -> report
"""
