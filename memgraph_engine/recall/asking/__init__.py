"""Reading a question: its time, its entities and its chain of relations."""
