"""The fault run: three writers, a reader, a consolidator and a rebuilder share three owners on a Neo4j of its own.

Connections are cut around a commit, clocks go back, the disk fills, and clients, a migration and Neo4j are killed. The
full disk is a private tmpfs, which needs Linux with user namespaces. The seed fixes the faults, but not their timing.

It exits with 1 if an acknowledged add, update or delete is lost, doubled or out of order, a batch is torn, a call hangs
or fails with no outage to excuse it, or verification finds anything.
"""
