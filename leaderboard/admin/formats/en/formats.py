"""Django's own format calls 00:00 “midnight”, which may be either end of a day."""

DATETIME_FORMAT = "j M Y, H:i"
