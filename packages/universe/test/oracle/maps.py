"""Answers the google-maps server's tools from the stand-in, as that server does from Google."""
import json
import os
from types import SimpleNamespace

import httpx
from mcpuniverse.evaluator.google_maps import functions as maps
from mcpuniverse.evaluator.weather import functions as weather

weather.NWS_API_BASE = os.environ.get("WEATHER_BASE_URL")
google = httpx.Client(
    base_url=os.environ["GOOGLE_MAPS_API_URL"], params={"key": os.environ["GOOGLE_MAPS_API_KEY"]}
)


def ask(api, **query):
    reply = google.get(f"/maps/api/{api}/json", params=query).json()
    if reply["status"] != "OK":
        raise LookupError(reply["status"])
    return reply


def maps_search_places(query):
    hits = ask("place/textsearch", query=query)["results"]
    return {"places": [{**hit, "location": hit["geometry"]["location"]} for hit in hits]}


def maps_place_details(place_id):
    return ask("place/details", place_id=place_id)["result"]


def maps_distance_matrix(origins, destinations, mode):
    return {"results": ask("distancematrix", origins=origins[0], destinations=destinations[0], mode=mode)["rows"]}


def maps_elevation(locations):
    return ask("elevation", locations="{latitude},{longitude}".format(**locations[0]))


class Manager:
    def __init__(self, context):
        pass

    async def execute(self, tool_name, arguments, **_):
        try:
            text = json.dumps(globals()[tool_name](**arguments))
        except LookupError as status:
            text = f"The request failed: {status}"
        return SimpleNamespace(content=[SimpleNamespace(text=text)])


maps.MCPManager = Manager
