"""Seeing what an agent gets, and correcting it, in real Chromium."""

import re

from playwright.sync_api import expect

from tests.explorer.driving import HTML, ask, expect_nodes, open_memory, open_tab, press, settled, tell

TASK = "plan three dinners for this week"
RULE = "and stop giving me recipes in cups!! always grams"
VEGAN = "quick pasta idea pls, Jo has gone vegan so nothing with cheese"
NO_LONGER = "lol Jo gave up on being vegan, eggs and dairy are back. still no meat tho"
AN_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}")


def facts(memory, user, *claims, **more):
    told = memory.add_facts({"subject": s, "predicate": p, "object": o, "user_id": user, **more} for s, p, o in claims)
    return [one["results"][0]["id"] for one in told]


def test_a_task_shows_the_very_block_with_its_reasons_and_standing_memories_are_tended(memory, user, visit):
    said = {"2025-09-16": VEGAN, "2025-10-02": RULE, "2026-03-02": NO_LONGER}
    memory.add_many({"messages": text, "timestamp": on, "user_id": user} for on, text in said.items())
    memory.register_lane("cook", user_id=user, domain="cooking and meals")
    page = visit(user)
    ask(page, "What does Jo eat?")
    expect(page.locator("#answer-text")).to_have_text("I don’t know")
    expect(page.locator("#answer .memories")).to_contain_text(NO_LONGER)
    press(page, "See what an agent would get")
    expect(page.get_by_label("Task")).to_have_value("What does Jo eat?")

    def expect_block(**arguments):
        wanted = memory.recall(TASK, user_id=user, explain=True, **arguments)
        expect(page.locator(".block code")).to_have_text(wanted["text"].split("\n"))
        assert page.locator(".block code").all_text_contents() == wanted["text"].split("\n")
        for line, row in zip(page.locator(".block li:not(.frame)").all(), wanted["results"], strict=True):
            expect(line).to_contain_text(row["memory"][-15:])
            expect(line.locator(".why")).to_contain_text(row["reason"])
        return wanted["results"]

    page.get_by_label("Task").fill(TASK)
    press(page, "Show the block")
    rows = expect_block()
    assert [row["memory"] for row in rows] == [RULE, VEGAN, NO_LONGER]
    assert not AN_ID.search(page.locator("#block").inner_text())
    assert memory.explore.memory(rows[1]["id"], user_id=user)["uses"] == 0
    page.get_by_label("Lane").select_option("cook")
    expect(page.locator(".why").first).to_contain_text(expect_block(lane="cook")[0]["why"])
    page.get_by_label("Lane").select_option("")
    page.get_by_label("Characters").fill("260")
    page.get_by_label("Why not").fill("gone vegan")
    page.keyboard.press("Enter")
    expect(page.locator(".left-out")).to_contain_text("no room")
    expect_block(max_chars=260)

    standing = page.locator("#standing .said")
    press(page.locator("#standing"), "Edit")
    page.get_by_label("The memory’s text").fill(f"Grams {HTML}")
    press(page, "Save")
    expect(standing).to_have_text([f"Grams {HTML}"])
    settled(page)
    press(page.locator("#standing"), "Unpin")
    expect(standing).to_have_count(0)
    settled(page)
    press(page.locator(".block").get_by_role("listitem", name="gave up"), "Pin")
    expect(standing).to_have_text([NO_LONGER])
    press(page, "Add one")
    page.get_by_label("What to tell it").fill("Dinner is at six")
    page.keyboard.press("Enter")
    expect(standing).to_have_text(["Dinner is at six", NO_LONGER])
    assert [row["memory"] for row in memory.standing.list(user_id=user)["results"]] == standing.all_text_contents()


def test_what_is_told_shows_in_the_log_and_forgetting_is_confirmed(memory, user, visit, traces_of):
    page = visit(user)
    toast, entries = page.locator("#toast"), page.locator("#log article")
    expect(page.get_by_text("Nothing is remembered yet")).to_be_visible()
    tell(page, "I live in Quarnby.")
    expect(toast).to_have_text("Remembered: “I live in Quarnby”.")
    expect_nodes(page, "*", ["You", "Quarnby"])
    tell(page, " ")
    expect(page.locator("#telling-problem")).to_contain_text("empty")
    press(page, "Cancel")
    open_tab(page, "Log")
    tell(page, "why is the printer making that noise")
    expect(toast).to_contain_text("It is in the log")
    expect(entries.locator("blockquote")).to_have_text(["why is the printer making that noise", "I live in Quarnby."])
    expect(entries.last.locator(".claim")).to_have_text("You · lives in → Quarnby")
    settled(page)
    press(entries.first, "Pin")
    expect(entries.first).to_contain_text("Pinned")
    expect(entries.nth(1).locator(".derived")).to_contain_text("Standing")

    tell(page, "Forget that I live in Quarnby")
    expect(toast).to_contain_text("Hidden: 1 memory")
    expect(entries.last.locator(".derived")).to_contain_text("Hidden")
    open_tab(page, "Review")
    press(page.get_by_role("article", name="Quarnby"), "Keep")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert "I live in Quarnby." in [row["memory"] for row in memory.get_all(user_id=user)["results"]]
    tell(page, "Forget that I live in Quarnby")
    press(page.get_by_role("article", name="Quarnby"), "Erase")
    press(page, "Erase for good")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert (traces_of("Quarnby"), "Quarnby" in page.content()) == ([], False)

    facts(memory, user, *(("me", "likes", f"{HTML} {n}") for n in range(30)))
    open_tab(page, "Log")
    expect(entries.first.locator("blockquote")).to_contain_text(HTML)
    press(page, "Older")
    expect(entries).to_have_count(2)
    press(entries.last, "Erase")
    press(page, "Erase for good")
    expect(entries).to_have_count(30)
    assert (memory.standing.list(user_id=user)["results"], page.evaluate("window.ran")) == ([], None)


def test_entities_are_merged_parted_and_split(memory, user, visit):
    facts(memory, user, ("Sam", "likes", "tea"), ("Sam", "works_at", "Acme"), ("Samuel", "likes", "golf"))
    page = visit(user)
    timeline = page.locator(".timeline .said")
    page.get_by_role("combobox", name="Find an entity").fill("sa")
    expect(page.locator("#find").get_by_role("option")).to_have_text(["Sam", "Samuel"])
    page.keyboard.press("Enter")
    press(page, "Merge…")
    page.keyboard.type("sam")
    expect(page.locator("#details").get_by_role("option")).to_have_text(["Samuel"])
    page.keyboard.press("Enter")
    press(page, "Merge")
    expect(timeline).to_have_count(3)
    settled(page)
    press(page, "Part Samuel")
    expect(timeline).to_have_count(2)

    settled(page)
    press(page, "Split…")
    page.keyboard.type("Sam from work")
    press(page, "Split")
    expect(page.locator("#details .problem")).to_contain_text("Tick the memories")
    page.get_by_label("Sam works at Acme").check()
    press(page, "Split")
    expect(timeline).to_have_text(["Sam likes tea"])
    expect_nodes(page, "*", ["Sam", "tea", "Sam from work", "Acme", "Samuel", "golf"])


def test_a_correction_says_what_forgetting_it_brings_back_and_one_version_is_current(memory, user, visit):
    for text in ("I work at Fable.", "I work at Northwind.", "Correction: I work at Southwind."):
        memory.add(text, user_id=user)
    page = visit(user)
    open_memory(page, "Southwind")
    open_memory(page, "I work at Northwind")
    expect(page.locator("#details .chip").first).to_have_text("Corrected")
    expect(page.locator("#details").get_by_role("button", name=re.compile("^(Edit|Pin)$"))).to_have_count(0)
    press(page, "See the correction")
    press(page, "Forget")
    warning = page.locator("#confirm-warning")
    expect(warning).to_have_text("It corrected “I work at Northwind”, which will count as true again.")
    press(page, "Forget for good")
    expect(page.locator("#toast")).to_have_text("Forgotten. “I work at Northwind” holds again.")

    expect(page.locator("#details h2")).to_have_text("I work at Northwind.")
    for text in ("I work at Eastwind.", "I work at Northwind."):
        settled(page)
        press(page, "Edit")
        page.get_by_label("The memory’s text").fill(text)
        press(page, "Save")
        expect(page.locator("#details h2")).to_have_text(text)
    assert [item.get_attribute("class") for item in page.locator(".timeline li").all()] == ["holds", "", "", ""]
    settled(page)
    press(page, "Forget")
    expect(warning).to_have_text("It ended “I work at Fable”, which will hold again in its place.")
    press(page, "Cancel")

    settled(page)
    memory.add("Correction: I work at Westwind.", user_id=user)
    press(page, "Edit")
    page.get_by_label("The memory’s text").fill("I work at home.")
    press(page, "Save")
    expect(page.locator("#toast")).to_have_text(
        "That memory was corrected. Change the correction, which is in its history."
    )
    memory.delete_all(user_id=user)
    press(page, "Save")
    expect(page.locator("#toast")).to_contain_text("That is no longer there")


def test_every_side_of_a_conflict_is_settled_once(memory, user, visit):
    homes = {"Ana": ("Braga", "Faro", "Porto"), "Bo": ("Oslo", "Lima"), "Cy": ("Cork", "Bern")}
    ids = facts(memory, user, *((who, "lives_in", town) for who in homes for town in homes[who]), valid_from="2022")
    page, verdicts = visit(user), []
    page.on("request", lambda request: request.url.endswith("/settle") and verdicts.append(request.url))
    open_tab(page, "Review 3")
    press(page, "All are true")
    expect(page.locator("#view-review article")).to_have_count(2)
    assert [(row["conflicts"], row["retracted_at"]) for row in map(memory.get, ids[:3])] == [([], None)] * 3

    settled(page)
    page.locator("article", has_text="Oslo").evaluate(
        "card => card.querySelectorAll('button').forEach(one => one.click())"
    )
    expect(page.locator("#view-review article")).to_have_count(1)
    assert len(verdicts) == 2

    settled(page)
    memory.review.settle(ids[-1])
    press(page.get_by_role("group", name="Bern"), "Keep this one")
    expect(page.locator("#toast")).to_have_text("That memory is in no conflict. It may have been settled already.")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
