"""xMIND's tracks, written out, so that tests do not take them from the definition under test."""

ZERO_SHOT = "zero-shot-monolingual"
SETTINGS = (ZERO_SHOT, "zero-shot-bilingual", "few-shot-monolingual", "few-shot-bilingual")
LOW_RESOURCE = ("som", "tam", "kat", "hat", "grn")
LANGUAGES = ("swh", "cmn", "jpn", "tur", "vie", "tha", "ron", "fin", "ind", *LOW_RESOURCE)
OVERVIEW = f"/benchmarks/xmind/{ZERO_SHOT}/"
SWAHILI = f"{OVERVIEW}swh/"
SWAHILI_JSON = f"/api/v1{SWAHILI}"
