"""Asks a running Touchable one question, with nothing but the standard library.

python examples/ask.py "What does each of 4 people pay on a $128 bill with a 15% tip?" [URL]
"""

import json
import sys
import uuid
from urllib.request import Request, urlopen

question = sys.argv[1]
url = sys.argv[2] if len(sys.argv) > 2 else "http://127.0.0.1:8000/conversation"
body = {"threadId": str(uuid.uuid4()), "messages": [{"role": "user", "content": question}]}

with urlopen(Request(url, json.dumps(body).encode(), {"content-type": "application/json"})) as response:
    for event in (json.loads(line[6:]) for line in response if line.startswith(b"data: ")):
        if event["type"] == "TEXT_MESSAGE_CONTENT":
            print(event["delta"], end="", flush=True)
        elif event.get("name") == "touchable.answer":
            print("\n\nComputed:", *(part["values"] for part in event["value"]["parts"] if "values" in part))
        elif event["type"] == "RUN_ERROR":
            sys.exit(f"{event['code']}: {event['message']}")
