"""Fixtures that drive real Chromium."""

import asyncio
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

FLAGS = ["--disable-background-networking", "--disable-component-update", "--enable-unsafe-swiftshader"]
# For each context, Chromium would load the address bar's pop-ups and a spare process: half of a short test's time.
UNSEEN = "WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup SpareRendererForSitePerProcess"
# Chromium reads only the last such list, so ours repeats Playwright's.
AS_PLAYWRIGHT = """AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
    DestroyProfileOnBrowserClose HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay MediaRouter
    NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch SuppressFullscreenFromUnfocusedView
    ThirdPartyStoragePartitioning"""
FLAGS += [f"--disable-features={','.join([*UNSEEN.split(), *AS_PLAYWRIGHT.split()])}"]
WHOLE = ("chromium", "google-chrome")
LIGHTEST = ("chromium-headless-shell", *WHOLE)
"""Tests take the shell, which opens a page sooner. Benchmarks take the browser that people have."""


def launch(playwright, *flags, programs=WHOLE):
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, programs)), None)
    return playwright.chromium.launch(executable_path=path, args=[*FLAGS, *flags])


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright, launch(playwright, programs=LIGHTEST) as launched:
        loop = asyncio.get_running_loop()
        yield launched, loop
        asyncio._set_running_loop(loop)


@pytest.fixture(scope="module")
def browser(chromium):
    """Playwright leaves its event loop marked as running, which would stop later modules from running their own."""
    launched, loop = chromium
    asyncio._set_running_loop(loop)
    yield launched
    for context in launched.contexts:
        context.close()
    asyncio._set_running_loop(None)


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 900, "height": 800})
    yield context.new_page()
    context.close()
