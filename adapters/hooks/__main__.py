from memgraph_engine.adapters.hooks.command import main

main()
