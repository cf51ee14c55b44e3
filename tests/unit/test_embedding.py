"""The iframe, and the hosted address that it leads to."""

from html.parser import HTMLParser
from urllib.parse import parse_qsl

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perihel.engine import BadInput, load
from perihel.engine.scenario.links import LONGEST, read_link
from perihel.ui.embedding import embed_query, hosted_address, iframe, with_picture

quick = settings(derandomize=True, max_examples=200, deadline=None)


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" https://example.org/sky/ ", "https://example.org/sky/"),
        ("example.org", "https://example.org/"),
        ("example.org/my sky/index.html?paused=1#setup=abc", "https://example.org/my%20sky/index.html"),
        ("http://localhost:8000", "http://localhost:8000/"),
    ],
)
def test_an_address_as_people_type_it(typed, address):
    assert hosted_address(typed) == address


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "file:///home/me/perihel.html",
        r"C:\Users\me\perihel.html",
        "/home/me/perihel.html",
        "perihel-offline.html",
        "javascript:alert(1)",
        "https://me:secret@example.org/",
        "https://example.org:port/",
    ],
)
def test_what_is_no_public_address_is_refused(typed):
    with pytest.raises(BadInput):
        hosted_address(typed)


@quick
@given(st.sampled_from(["", "https://", "https://a.org/"]), st.text())
def test_an_accepted_address_is_accepted_again_unchanged(start, rest):
    try:
        address = hosted_address(start + rest)
    except BadInput:
        return
    assert address.startswith(("http://", "https://"))
    assert hosted_address(address) == address


@quick
@given(st.text(st.characters(exclude_categories=["C"]), min_size=1, max_size=100) | st.just('"><script>&amp;'))
def test_a_title_stays_text(title):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(iframe(embed_query(["play"], "dark", "wait", title), title))
    [(tag, attributes)] = tags
    assert (tag, attributes["title"], dict(parse_qsl(attributes["src"][1:]))["title"]) == ("iframe", title, title)


def test_a_picture_travels_beside_the_setup_if_there_is_room():
    fragment = load("figure-eight").to_link("")
    assert with_picture(fragment, "data:image/jpeg;base64,a+b/c==") == f"{fragment}&picture=a-b_c"
    assert read_link(f"{fragment}&picture=a-b_c") == read_link(fragment)
    assert with_picture(fragment, "data:image/jpeg;base64," + "a" * LONGEST) == fragment
