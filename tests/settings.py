"""The product's settings, with a data folder that belongs to this run alone."""

import atexit
import os
import tempfile

_data = tempfile.TemporaryDirectory(prefix="evalplatform-test-")
atexit.register(_data.cleanup)
os.environ["EVALPLATFORM_DATA"] = _data.name

from evalplatform.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
