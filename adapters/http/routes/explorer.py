"""What the explorer's page needs beside the public API. These routes are the page's own, and may change with it."""

from fastapi import APIRouter
from typing_extensions import TypedDict

from memgraph_engine.adapters.explorer import demo
from memgraph_engine.adapters.explorer.ready_queries import ReadyQuery, ready_queries
from memgraph_engine.adapters.http.bodies import Body
from memgraph_engine.adapters.http.callers import PREFIX, Calling, MainCalling
from memgraph_engine.adapters.http.routes import explorer_files
from memgraph_engine.results import Done

router = APIRouter(include_in_schema=False)
router.include_router(explorer_files.router)


class Demo(TypedDict):
    user_id: str
    questions: list[str]
    tasks: list[str]


class Setup(TypedDict):
    user_id: str
    is_tied: bool
    """The key reaches one user, so there is no other owner to choose, no console and no demo."""
    demo: Demo | None
    queries: list[ReadyQuery]


class SessionBody(Body):
    session: str


@router.post(f"{PREFIX}/explorer/setup")
def setup(caller: Calling) -> Setup:
    if caller.user_id is not None:
        return Setup(user_id=caller.user_id, is_tied=True, demo=None, queries=[])
    story = Demo(user_id=demo.USER_ID, questions=list(demo.QUESTIONS), tasks=list(demo.TASKS))
    return Setup(user_id=caller.service.settings.user_id, is_tied=False, demo=story, queries=ready_queries())


@router.post(f"{PREFIX}/explorer/demo")
def load_demo(caller: MainCalling) -> Done:
    demo.load(caller.memory)
    return Done(message="The demo is loaded.")


@router.post(f"{PREFIX}/explorer/sign_out")
def sign_out(body: SessionBody, caller: Calling) -> Done:
    caller.service.keys.end_session(body.session)
    return Done(message="Signed out.")
