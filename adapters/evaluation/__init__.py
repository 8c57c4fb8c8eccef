"""Scoring the engine on the LoCoMo and LongMemEval files. docs/evaluation.md describes the measures.

json_objects -> locomo or longmemeval -> histories -> running, judging -> report
"""
