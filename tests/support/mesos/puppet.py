"""An executor that does nothing: it shows its environment, and exits with the code it is given."""

import json
import os
import time
from pathlib import Path

if __name__ == "__main__":
    Path("environment.part").write_text(json.dumps(dict(os.environ)))
    Path("environment.part").rename("environment.json")
    while not (orders := list(Path().glob("exit-*"))):
        time.sleep(0.01)
    os._exit(int(orders[0].name.removeprefix("exit-")))
