"""The desktop app's settings panel. Hermes loads this by its path, and lets it import only the module below."""

from plugins.memory.config_schema import KIND_BOOL, KIND_NUMBER, KIND_SECRET, ProviderConfigSchema, ProviderField

CONFIG_SCHEMA = ProviderConfigSchema(
    name="memgraph",
    label="memgraph-engine",
    fields=(
        ProviderField("recall", "Recall", KIND_BOOL, "true", "Add relevant memories to each message.", inline=True),
        ProviderField("capture", "Capture", KIND_BOOL, "true", "Remember what is said.", inline=True),
        ProviderField(
            "host_model",
            "Extract with Hermes's model",
            KIND_BOOL,
            "true",
            "Let the model read conversations in the background: about 5 calls and 16,000 tokens for 100 messages.",
            inline=True,
        ),
        ProviderField("budget", "Budget", KIND_NUMBER, "3000", "The most characters recalled in one turn."),
        ProviderField("floor", "Quality floor", KIND_NUMBER, "", "From 0 to 1. A higher one keeps fewer messages."),
        ProviderField("startup_wait", "Start-up wait", KIND_NUMBER, "45", "Seconds to wait for the local Neo4j."),
        ProviderField("share_profile", "Share", KIND_BOOL, "false", "Use the default profile's memories."),
        ProviderField(
            "my_accounts",
            "My accounts",
            description="Private chats that use your own memory.",
            placeholder="telegram:123, api_server",
        ),
        ProviderField("lane", "Lane", description="Serve only what lies in this lane of yours. See `mge lanes`."),
        ProviderField(
            "query_tool", "Cypher tool", KIND_BOOL, "false", "Offer memory_query, which sees every user's memories."
        ),
        ProviderField(
            "neo4j_password",
            "Neo4j password",
            KIND_SECRET,
            "",
            "Only with MGE_NEO4J_URI.",
            env_key="MGE_NEO4J_PASSWORD",
        ),
    ),
)
