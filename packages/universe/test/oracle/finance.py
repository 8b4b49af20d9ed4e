"""Points the yfinance library at the stand-in for Yahoo Finance."""
import functools
import os
import re
import warnings

import pandas
import yfinance
from curl_cffi.requests import Session
from yfinance.data import YfData

warnings.simplefilter("ignore")
yfinance.set_tz_cache_location(os.getcwd())
send = Session.request


def request(self, method, url, **options):
    url = re.sub(r"^https://[^/]+", os.environ["YAHOO_FINANCE_URL"], url)
    return send(self, method, url, **{**options, "headers": {"cookie": "A3=session"}})


Session.request = request
YfData._save_cookie_curlCffi = lambda self: False
# The server's test that a ticker exists asks another site.
yfinance.Ticker.isin = "-"

download = functools.cache(yfinance.download)
yfinance.download = lambda *tickers, **options: download(*tickers, **options).copy()

# The options op reads `closes[-1]`, which pandas 3 no longer takes for a position.
by_label = pandas.Series.__getitem__
pandas.Series.__getitem__ = lambda self, key: self.iloc[-1] if type(key) is int and key == -1 else by_label(self, key)
