"""Whose memory a conversation uses. Whoever cannot be identified gets a memory of their own, never someone else's."""

from dataclasses import dataclass
from urllib.parse import quote

from memgraph_engine.adapters.hermes.config import Config
from memgraph_engine.adapters.hosting.identity import chat_user, shortened

_AT_THE_MACHINE = ("cli", "tui", "desktop", "acp")
_WITHOUT_A_PERSON = ("cron", "subagent", "curator")
_PRIVATE_CHATS = (None, "", "dm", "private")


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
    claimed = f"{origin.platform}:{origin.account}" if origin.account else origin.platform
    if origin.is_local or (not origin.in_group and claimed in config.my_accounts):
        user = local_user
    else:
        session = origin.session_key or origin.session_id
        user = chat_user(
            origin.platform, origin.account, in_group=origin.in_group, chat_id=origin.chat_id, session=session
        )
    if origin.profile != "default" and not config.share_profile:
        user = f"profile/{quote(origin.profile, safe='')}/{user}"
    return shortened(user)
