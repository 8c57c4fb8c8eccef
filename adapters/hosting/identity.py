"""User ids for a gateway's chats. They are the same in every host, so a person has one memory in all of them."""

from hashlib import blake2b
from urllib.parse import quote

_LONGEST_ID = 400


def chat_user(platform: str, account: str | None, *, in_group: bool, chat_id: str | None, session: str) -> str:
    """Only the part after the first colon is free text, so no id can be made to look like another."""
    platform = quote(platform, safe="")
    if account and not in_group:
        return f"{platform}:{account}"
    if account and chat_id:
        # What is said in private must not be recalled in front of a group, nor one group's talk in another.
        return f"{platform}/group/{quote(chat_id, safe='')}:{account}"
    return f"{platform}/session:{session}"


def shortened(user_id: str) -> str:
    return user_id if len(user_id) <= _LONGEST_ID else f"{user_id[:100]}~{digest(user_id)}"


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()
