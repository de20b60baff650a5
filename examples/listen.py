"""Print each move as it starts. Run this beside `movecue play --profile examples/listen.toml`."""

import json
import socket
import sys

port = int(sys.argv[1]) if len(sys.argv) > 1 else 9001
with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as listener:
    listener.bind(("127.0.0.1", port))
    print(f"Listening on port {listener.getsockname()[1]}", flush=True)
    while True:
        for event in json.loads(listener.recv(65536))["events"]:
            if event["phase"] == "start":
                print(f"Player {event['player']}: {event['move']}", flush=True)
