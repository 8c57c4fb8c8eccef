"""The tools that an agent's model can call, defined once for every host. Importing this loads no model or driver."""

from memgraph_engine.adapters.tools.toolbox import Toolbox, ToolSchema, tool_schemas

__all__ = ["ToolSchema", "Toolbox", "tool_schemas"]
