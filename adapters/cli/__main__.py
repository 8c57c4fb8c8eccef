from memgraph_engine.adapters.cli import main

main()
