"""A team with a component of its own, and answers that use it."""

TEAM = """
[sources.plans]
path = "plans.csv"
[components.plan_cards]
description = "Plans to pick from."
columns = ["name", "price"]
"""
SLIDER = "```calculator\n# Seats\nseats = 2 in 1 to 20 | Seats\n```\n"
QUERIED = f"""{SLIDER}```plan_cards
# Plans
SELECT fee*$seats AS "Price (USD)", plan AS name, fee FROM plans WHERE $seats <= most ORDER BY fee
```
The least is {{=MIN(Price)}}."""
COMPUTED = f"""{SLIDER}```plan_cards
# Plans
add: price = fee*seats | Price (USD)
SELECT plan AS name, fee FROM plans ORDER BY fee
```"""
FIRST = ["Solo $19", "Team $2,400"]
AT_SEVEN = {QUERIED: ["Team $8,400"], COMPUTED: ["Solo $66.50", "Team $8,400.00"]}


def team(folder, text=TEAM):
    (folder / "plans.csv").write_text("plan,fee,most\nSolo,9.5,5\nTeam,1200,50\n")
    (folder / "touchable.toml").write_text(text)
