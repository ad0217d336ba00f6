"""The example of another product: its agent, page, sign-in and component together, in a browser."""

import shutil

from playwright.sync_api import expect

from tests import servers
from tests.agents.running import agent, calling

EXAMPLE = servers.ROOT / "examples/product"
SECRETS = {"TOUCHABLE_JWT_SECRET": "s" * 32, "TOUCHABLE_AGENT_TOKEN": "for the agent"}
CARDS = """\
```calculator
off = 10 in 0 to 50 | Discount (%)
```
```product_cards
# On sale
SELECT name, price*(1-$off/100) AS "price (USD)" FROM get_stock ORDER BY 2
```
"""
SALES = "```table\n# Sales\nSELECT sum(amount) AS total FROM sales\n```\nYou sold {=total}."


def test_two_tenants_get_their_own_rows_in_the_apps_component(page, serve, provider, tmp_path):
    copy = shutil.copytree(EXAMPLE, tmp_path / "app", ignore=shutil.ignore_patterns("node_modules"))
    index = copy / "public/index.html"
    with agent("app", provider, tmp_path, copy, **SECRETS) as model:
        origin = model.removeprefix("agui:").rstrip("/")
        settings = {"TOUCHABLE_ORIGINS": origin, "TOUCHABLE_CONFIG": EXAMPLE / "touchable.toml"}
        url = serve(TOUCHABLE_MODEL=f"{model}agent", **settings, **SECRETS)
        index.write_text(index.read_text().replace("http://127.0.0.1:8000", url))
        page.set_viewport_size({"width": 900, "height": 1000})
        page.goto(origin)
        cards, field = page.locator("touchable-product-cards button"), page.locator(".composer textarea")

        for tenant, first, total in [("acme", "Rope $13.50", "6,069"), ("globex", "Hammock $58.50", "8,380")]:
            page.get_by_label("Tenant").select_option(tenant)
            expect(cards).to_have_count(0)
            for reply in (calling("get_stock"), CARDS, SALES):
                provider.answer(reply)
            field.fill("Show my products at a discount")
            field.press("Enter")
            expect(cards.first).to_have_text(first)
            assert "product_cards" in str(provider.fills[-1]) and ("Laser" in str(provider.fills[-1])) == (
                tenant == "globex"
            )
            cards.first.click()
            expect(page.locator(".turn").last).to_contain_text(total)
        page.locator(".widget iframe").first.content_frame.get_by_role("slider").fill("20")
        expect(cards.first).to_have_text("Hammock $52")
