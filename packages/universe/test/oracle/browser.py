"""Gives MCP-Universe's scrapers this machine's Chromium, and sends them to the stand-in for both sites."""
import os
import re
import runpy
from pathlib import Path

from playwright.async_api import BrowserType, Page

runpy.run_path(str(Path(__file__).with_name("notion.py")))

launch, goto, wait = BrowserType.launch, Page.goto, Page.wait_for_selector
chromium = os.environ["PLAYWRIGHT_MCP_EXECUTABLE_PATH"]
BrowserType.launch = lambda self, **options: launch(self, **options, executable_path=chromium)
Page.goto = lambda self, url, **options: goto(
    self, re.sub("^https://[^/]+", os.environ["BOOKING_FLIGHTS_URL"], url) + "&by=oracle", **options
)
# No price will come during an outage.
Page.wait_for_selector = lambda self, selector, timeout: wait(self, selector, timeout=1 if "DOWN" in self.url else timeout)
