"""Fixtures that drive real Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

FLAGS = ["--disable-background-networking", "--disable-component-update", "--enable-unsafe-swiftshader"]


def launch(playwright, *flags):
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    return playwright.chromium.launch(executable_path=path, args=[*FLAGS, *flags])


@pytest.fixture(scope="module")  # Playwright's event loop would stop later modules from running their own
def browser():
    with sync_playwright() as playwright, launch(playwright) as chromium:
        yield chromium


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 900, "height": 800})
    yield context.new_page()
    context.close()
