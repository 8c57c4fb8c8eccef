"""`mge import-chats`: files -> chatgpt or claude -> conversation -> importer."""
