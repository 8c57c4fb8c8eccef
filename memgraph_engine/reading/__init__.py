"""From what people say to statements and claims."""
