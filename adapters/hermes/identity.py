"""Whose memory a conversation uses. Whoever cannot be identified gets a memory of their own, never someone else's."""

from dataclasses import dataclass
from hashlib import blake2b
from urllib.parse import quote

from memgraph_engine.adapters.hermes.config import Config

_AT_THE_MACHINE = ("cli", "tui", "desktop", "acp")
_WITHOUT_A_PERSON = ("cron", "subagent", "curator")
_PRIVATE_CHATS = (None, "", "dm", "private")
_LONGEST_ID = 400


@dataclass(frozen=True, slots=True)
class Origin:
    """What Hermes says of where a conversation takes place."""

    platform: str
    session_id: str
    profile: str = "default"
    account: str | None = None
    chat_id: str | None = None
    chat_type: str | None = None
    session_key: str | None = None

    @property
    def in_group(self) -> bool:
        return self.chat_type not in _PRIVATE_CHATS

    @property
    def is_local(self) -> bool:
        return self.platform in _AT_THE_MACHINE and not (self.account or self.session_key or self.in_group)

    @property
    def is_automatic(self) -> bool:
        return self.platform in _WITHOUT_A_PERSON


def user_of(origin: Origin, config: Config, local_user: str) -> str:
    """Only the part after the first colon is free text, so no id can be made to look like another."""
    platform = quote(origin.platform, safe="")
    claimed = f"{origin.platform}:{origin.account}" if origin.account else origin.platform
    if origin.is_local or (not origin.in_group and claimed in config.my_accounts):
        user = local_user
    elif origin.account and not origin.in_group:
        user = f"{platform}:{origin.account}"
    elif origin.account and origin.chat_id:
        # What is said in private must not be recalled in front of a group, nor one group's talk in another.
        user = f"{platform}/group/{quote(origin.chat_id, safe='')}:{origin.account}"
    else:
        user = f"{platform}/session:{origin.session_key or origin.session_id}"
    if origin.profile != "default" and not config.share_profile:
        user = f"profile/{quote(origin.profile, safe='')}/{user}"
    return user if len(user) <= _LONGEST_ID else f"{user[:100]}~{digest(user)}"


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()
