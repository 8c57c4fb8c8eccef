name: memgraph
version: 0.1.0
kind: exclusive
description: Local graph memory that knows what is true now, what was true then, and how things connect.
