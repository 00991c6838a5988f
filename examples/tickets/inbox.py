"""Made-up support tickets, put together from phrases that a language model wrote."""

import random

import pandas as pd

# For each team: its share of the tickets, what they are about, and what is wrong with that.
TEAMS = {
    "billing": (
        30,
        "the invoice|my last payment|the monthly charge|the amount on my statement|the subscription fee",
        "is higher than agreed|was taken twice|shows the wrong tax|doesn't match the price list|looks wrong",
    ),
    "delivery": (
        28,
        "my parcel|the shipment|the package|my order|the box",
        "never arrived|went to the wrong address|has been stuck at the depot|is a week late|can't be tracked",
    ),
    "login": (
        18,
        "my password|the verification code|my account|the reset link|two-step sign-in",
        "is rejected every time|never arrived|has been locked|expired at once|stopped working",
    ),
    "app": (
        14,
        "the app|the checkout page|the search bar|the latest update|the website",
        "crashes on my phone|freezes all the time|shows a blank screen|is terribly slow|stopped working",
    ),
    "returns": (
        10,
        "the jacket|the kettle|the lamp|the pair of shoes|my order",
        "came broken and I want to send it back|doesn't fit, can I swap it|needs a return label|looks wrong",
    ),
}
OPENINGS = "|Hello,|Hi team,|Sorry to bother you, but|This is the third time I write:|Since yesterday|Urgent:"
ENDINGS = "|Please help.|Thanks!|Can you call me back?|I have been a customer for years.|What should I do?"


def tickets(count: int, seed: int) -> pd.DataFrame:
    """The columns `text` and `team`."""
    draw = random.Random(seed)
    teams = draw.choices(list(TEAMS), [share for share, *_ in TEAMS.values()], k=count)

    def text(team: str) -> str:
        lists = [OPENINGS, *TEAMS[team][1:], ENDINGS]
        opening, subject, problem, ending = (
            draw.choice(each.split("|")) for each in lists
        )
        return f"{opening} {subject} {problem}. {ending}".strip()

    return pd.DataFrame({"text": map(text, teams), "team": teams})
