"""Working the page as a user does, and seeing what its canvas draws."""

import pytest

HTML = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'
GRAPH = "document.getElementById('graph')._cyreg?.cy"


def expect_nodes(page, selector, names):
    """The canvas has no elements to look for, so Cytoscape is asked what it draws."""
    drawn = f"JSON.stringify({GRAPH}?.nodes({selector!r}).map(node => node.data('label')).sort())"
    wait_until(page, f"names => {drawn} === JSON.stringify(names)", sorted(names))


def wait_until(page, script, argument=None):
    """Not `wait_for_function`, whose `eval` the page's policy refuses."""
    for _ in range(600):
        if page.evaluate(script, argument):
            return
        page.wait_for_timeout(50)
    pytest.fail(f"Never true: {script} {argument}")


def click_node(page, label):
    wait_until(page, f"() => {GRAPH}?.nodes().nonempty() && !document.querySelector('[aria-busy=true]')")
    place = f"label => {GRAPH}.nodes().filter(node => node.data('label') === label).renderedPosition()"
    page.locator("#graph").click(position=page.evaluate(place, label))


def ask(page, question):
    page.get_by_label("Question", exact=True).fill(question[:-1])
    page.keyboard.press(question[-1])
    page.keyboard.press("Enter")


def settled(page):
    wait_until(page, "() => !document.querySelector('[aria-busy=true]')")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def open_tab(page, name):
    page.locator("#tabs").get_by_role("button", name=name).click()
    settled(page)


def open_memory(page, text):
    settled(page)
    page.locator("#details").get_by_role("button", name=text).first.click()
    settled(page)


def tell(page, text):
    press(page, "Tell it")
    page.get_by_label("What to tell it").fill(text)
    page.keyboard.press("Enter")
