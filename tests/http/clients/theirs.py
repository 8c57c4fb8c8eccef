"""A program written for mem0's hosted service. It runs in an environment that has mem0 and nothing of ours."""

import sys
from importlib import metadata

from mem0 import MemoryClient, exceptions
from mem0.memory import telemetry

url, key, user = sys.argv[1:]
version = metadata.version("mem0ai")
scope = {"user_id": user} if version.startswith("1.") else {"filters": {"user_id": user}}
assert not telemetry.MEM0_TELEMETRY


def raises(kind, call, *arguments, **named):
    try:
        call(*arguments, **named)
    except kind:
        return True
    return False


def texts(**options):
    return [row["memory"] for row in client.get_all(**scope, **options)["results"]]


assert raises(ValueError, MemoryClient, api_key="wrong", host=url)
client = MemoryClient(api_key=key, host=url)

turns = [{"role": "user", "content": "I live in Oslo"}, {"role": "assistant", "content": "Good to know!"}]
(home,) = client.add(turns, user_id=user, metadata={"topic": "home"})["results"]
(tea,) = client.add("Drinks green tea", infer=False, run_id="run/1", **scope)["results"]
assert (home["memory"], home["event"], tea["memory"]) == ("I live in Oslo", "ADD", "Drinks green tea")

(found,) = client.search("Where do I live?", top_k=1, **scope)["results"]
assert (found["id"], found["user_id"], found["metadata"]) == (home["id"], user, {"topic": "home"})
assert 0 < found["score"] <= 1
narrow = {"AND": [{"user_id": user}, {"metadata": {"topic": "work"}}]}
assert client.search("Where do I live?", filters=narrow)["results"] == []

assert texts() == ["I live in Oslo", "Drinks green tea"]
assert texts(page=2, page_size=1) == ["Drinks green tea"]

assert client.update(home["id"], text="I live in Bergen")["memory"] == "I live in Bergen"
assert client.get(home["id"])["memory"] == "I live in Bergen"
changes = [(entry["event"], entry["old_memory"], entry["new_memory"]) for entry in client.history(home["id"])]
assert changes == [("ADD", None, "I live in Oslo"), ("UPDATE", "I live in Oslo", "I live in Bergen")]

client.batch_update([{"memory_id": tea["id"], "text": "Drinks black tea"}])
if version != "1.0.11":  # Its feedback() fails in its own code, whatever the server answers.
    assert client.feedback(tea["id"], feedback="POSITIVE")["feedback"] == "POSITIVE"
assert {(one["type"], one["name"]) for one in client.users()["results"]} == {("user", user), ("run", "run/1")}

client.delete(home["id"])
assert texts() == ["Drinks black tea"]
assert raises(exceptions.MemoryNotFoundError, client.get, home["id"])
assert raises(exceptions.AuthenticationError, client.add, "I like tea", user_id="another")
assert raises(exceptions.ValidationError, client.delete_all)

for erase in (
    lambda: client.batch_delete([{"memory_id": tea["id"]}]),
    lambda: client.delete_all(**scope),
    lambda: client.delete_users(user_id=user),
    client.reset,
):
    erase()
    assert texts() == []
    assert client.add("Keeps bees", user_id=user, infer=False)["results"]

print(version, "works")
