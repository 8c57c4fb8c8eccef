"""Moving in from mem0. docs/moving-in.md describes what is read.

    unpacking -> a reader for each format -> staging on disk -> planning -> Memory.transfer

Every file is read to its end before anything is written, so one that is refused changes nothing.
"""
