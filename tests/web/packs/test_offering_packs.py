import json
import re
import shlex
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.base import ContentFile
from django.urls import reverse
from django.utils import timezone

from leaderboard import storage
from leaderboard.cli import pack_beside
from leaderboard.domain.gold import packs, preview
from leaderboard.domain.people import accounts
from leaderboard.models import Benchmark, LogEntry, Pack
from scoring import Refusal
from tests.support import builders
from tests.support.boards import text
from tests.support.files import contents, zipped
from tests.support.packs import (
    pairs,
    polyboard,
    prepare_allocation,
    prepare_extraction,
    prepare_xmind,
)

SLUG = "mevaker-allocation"
PAGE = f"/packs/{SLUG}/"
TERMS = "Research only. <b>No</b> sharing."


@pytest.fixture
def prepared(tmp_path):
    return prepare_allocation(tmp_path)


@pytest.fixture
def test_set(db, prepared):
    return make_live(prepared.gold.read_bytes())


@pytest.fixture
def pack(test_set, prepared):
    return attach(test_set, zipped({f"public/{n}": data for n, data in prepared.files.items()}))


def make_live(gold):
    return builders.load_gold(SLUG, gold, labels="public").tracks.get().test_set


def attach(test_set, data, terms=TERMS, by=None):
    file = ContentFile(data)
    packs.attach(by=by, test_set=test_set, file=file, file_name="sent", terms=terms)
    return packs.pack_of(test_set)


def address(name, pack):
    return reverse(name, args=[SLUG, pack.pk])


def test_a_manifest_puts_the_command_and_checksum_on_the_pages(
    client, organiser, test_set, prepared
):
    pages, command = [PAGE, f"/benchmarks/{SLUG}/"], "--pairs pairs.csv --test-size 40 --seed 1"
    assert not any(command in text(client.get(page)) for page in pages)  # Now they are cached
    pack = attach(test_set, prepared.files["manifest.json"], by=organiser)
    for page in pages:
        words = text(client.get(page))
        assert f"polyboard prepare {SLUG} {command} --out pack" in words
        assert prepared.manifest["checksum"] in words
        assert "Download" not in words
    assert LogEntry.objects.filter(actor="organiser", action="record pack").count() == 1
    client.force_login(organiser)
    client.post(address("pack-accept", pack))
    assert client.get(address("pack-download", pack)).status_code == 403


def test_the_download_needs_ones_own_acceptance(client, participant, rival, pack):
    download = address("pack-download", pack)
    assert "login" in client.get(download).url
    assert "login" in client.post(address("pack-accept", pack)).url
    packs.accept_terms(by=rival, pack=pack)
    client.force_login(participant)
    assert "&lt;b&gt;No&lt;/b&gt;" in client.get(PAGE).text
    assert client.get(download).status_code == 403
    assert download in client.post(address("pack-accept", pack), follow=True).text
    assert client.get(download).getvalue() == storage.local_copy(pack.stored_name).read_bytes()


def test_the_api_does_the_same(client, participant, pack, prepared):
    [offer] = client.get(f"/api/v1/packs/{SLUG}/").json()["results"]
    assert (offer["checksum"], offer["terms"]) == (prepared.manifest["checksum"], TERMS)
    assert offer["tracks"] == [{"setting": "default", "language": "heb"}]
    accept = f"/api/v1/packs/{SLUG}/{offer['id']}/accept/"
    assert client.get(offer["download"]).status_code == client.post(accept).status_code == 401
    headers = {"Authorization": f"Token {accounts.issue_token(user=participant, name='test')}"}
    assert client.get(offer["download"], headers=headers).status_code == 403
    assert [client.post(accept, headers=headers).status_code for _ in range(2)] == [204, 204]
    assert client.get(f"/api/v1/packs/{SLUG}/", headers=headers).json()["results"][0]["accepted"]
    assert len(client.get(offer["download"], headers=headers).getvalue()) == offer["size"]


def test_new_terms_must_be_accepted_anew(client, participant, pack):
    packs.accept_terms(by=participant, pack=pack)
    changed = packs.change_terms(by=None, pack=pack, terms="Other terms.")
    client.force_login(participant)
    assert "changed meanwhile" in client.post(address("pack-accept", pack), follow=True).text
    assert client.get(address("pack-download", pack)).status_code == 404
    assert client.get(address("pack-download", changed)).status_code == 403
    client.post(address("pack-accept", changed))
    assert len(client.get(address("pack-download", changed)).getvalue()) == changed.size


def test_nothing_is_handed_out_before_the_benchmark_opens(participant, pack):
    packs.accept_terms(by=participant, pack=pack)
    Benchmark.objects.update(opens_at=timezone.now() + timedelta(days=1))
    with pytest.raises(PermissionDenied, match="opens on"):
        packs.download(by=participant, pack=Pack.objects.get())


def test_the_pack_of_a_test_set_that_is_not_live_stays_unseen(client, participant, prepared):
    pack = attach(builders.read_gold(SLUG, prepared.gold.read_bytes()), zipped(prepared.files))
    client.force_login(participant)
    assert pack.checksum not in client.get(PAGE).text
    assert client.get(f"/api/v1/packs/{SLUG}/").json()["results"] == []
    assert client.get(address("pack-download", pack)).status_code == 404


def test_only_the_public_side_of_the_right_pack_is_taken(tmp_path, test_set, prepared):
    public, gold, stored = prepared.files, prepared.gold.read_bytes(), storage.names()
    refusals = [
        (zipped(contents(prepared.out)), "holds the private side, with the gold"),
        (zipped(public | {"answers.csv": gold}), "not the pack's: “answers.csv”"),
        (zipped(public | {".old/gold.csv": gold}), "not the pack's"),
        (zipped(public | {"test.jsonl": gold}), "test.jsonl is not the file"),
        (zipped({"manifest.json": public["manifest.json"]}), "is not in the archive"),
        (zipped({"gold.csv": gold}), "has no manifest.json"),
        (zipped(public)[:-30], "cut-off"),
        (gold, "not the manifest"),
        (prepare_allocation(tmp_path, "--seed", 2).files["manifest.json"], "from one run"),
    ]
    for data, message in refusals:
        with pytest.raises(Refusal, match=message):
            attach(test_set, data)
    with pytest.raises(Refusal, match="State the terms"):
        attach(test_set, zipped(public), terms=" ")
    assert (Pack.objects.count(), storage.names()) == (0, stored)
    assert attach(test_set, zipped(public | {".DS_Store": "", "__MACOSX/._test.jsonl": ""})).size


def test_a_manifests_options_stay_text_in_the_command(test_set, prepared):
    manifest = prepared.manifest | {"options": {"score-column": "a b; $(c)"}}
    pack = attach(test_set, json.dumps(manifest).encode())
    assert "--score-column 'a b; $(c)' --out" in pack.command


def test_a_corrected_test_set_keeps_its_pack(client, participant, pack, prepared):
    packs.accept_terms(by=participant, pack=pack)
    corrected = make_live(prepared.gold.read_bytes().replace(b",0.2", b",0.3"))
    assert (corrected.version, packs.loss_warning(corrected)) == (2, "")
    client.force_login(participant)
    assert len(client.get(address("pack-download", pack)).getvalue()) == pack.size
    packs.remove(by=None, pack=attach(corrected, prepared.files["manifest.json"]))
    assert packs.offers(corrected.benchmark) == []


def test_a_pack_is_not_offered_for_its_items_in_another_order(pack, prepared):
    header, *rows = prepared.gold.read_bytes().splitlines()
    reordered = make_live(b"\n".join([header, *reversed(rows)]))
    assert packs.offers(reordered.benchmark) == []
    assert "The input pack of version 1 has another order" in packs.loss_warning(reordered)
    assert packs.pack_of(make_live(b"\n".join([header, *rows]))) == pack


def test_a_test_set_with_other_items_says_that_it_has_lost_it(client, organiser, pack, prepared):
    shorter = make_live(b"\n".join(prepared.gold.read_bytes().splitlines()[:-1]))
    assert pack.checksum not in client.get(PAGE).text
    client.force_login(organiser)
    console = client.get(reverse("console-pack", args=[shorter.pk]))
    assert "The input pack of version 1 has other items" in console.text


@pytest.mark.parametrize("labels", ["public", "held-out"])
def test_no_page_offers_to_rebuild_held_out_labels(client, organiser, prepared, labels):
    benchmark = builders.load_gold(SLUG, prepared.gold.read_bytes(), labels=labels)
    for page in (PAGE, benchmark.get_absolute_url()):
        assert ("polyboard prepare" in text(client.get(page))) == (labels == "public")
    client.force_login(organiser)
    console = client.get(reverse("console-test-set", args=[benchmark.test_sets.get().pk]))
    assert ("it rebuilds them" in console.text) == (labels == "held-out")


@pytest.mark.parametrize("is_zip", [True, False])
@pytest.mark.parametrize("labels", ["public", "held-out"])
def test_a_pack_of_held_out_items_comes_without_the_command(client, db, prepared, labels, is_zip):
    benchmark = builders.load_gold(SLUG, prepared.gold.read_bytes(), labels=labels)
    files = prepared.files
    attach(benchmark.test_sets.get(), zipped(files) if is_zip else files["manifest.json"])
    for page in (PAGE, benchmark.get_absolute_url()):
        is_out_of_reach = labels == "held-out" and not is_zip
        assert ("Ask the organisers for it" in client.get(page).text) == is_out_of_reach
    for page in (PAGE, benchmark.get_absolute_url(), f"/api/v1/packs/{SLUG}/"):
        assert ("pairs.csv" in client.get(page).text) == (labels == "public")


@pytest.mark.parametrize("is_shorter", [False, True])
def test_the_way_back_keeps_a_corrections_pack_or_warns(db, prepared, is_shorter):
    gold = prepared.gold.read_bytes()
    first = make_live(b"\n".join(gold.splitlines()[:-1]) if is_shorter else gold + b"\n")
    pack = attach(make_live(gold), zipped(prepared.files))
    assert packs.pack_of(first) == (None if is_shorter else pack)
    assert ("has other items" in packs.loss_warning(first)) == is_shorter


def test_only_organisers_change_a_pack(client, participant, pack, prepared):
    client.force_login(participant)
    console = reverse("console-pack", args=[pack.test_set_id])
    assert client.get(console).status_code == 403
    assert client.post(console, {"terms": "None."}).status_code == 403
    assert client.post(f"{console}remove/").status_code == 403
    with pytest.raises(PermissionDenied):
        attach(pack.test_set, prepared.files["manifest.json"], by=participant)
    assert packs.pack_of(pack.test_set) == pack


def test_removing_a_pack_deletes_its_files_and_keeps_the_acceptances(
    client, organiser, participant, pack, django_capture_on_commit_callbacks
):
    packs.accept_terms(by=participant, pack=pack)
    client.force_login(organiser)
    with django_capture_on_commit_callbacks(execute=True):
        console = client.post(reverse("console-pack-remove", args=[pack.test_set_id]), follow=True)
    assert "<bdi>participant</bdi>" in console.text
    assert pack.stored_name not in storage.names()
    assert pack.checksum not in client.get(PAGE).text


def test_the_manifest_beside_a_gold_file_is_recorded_once(tmp_path, test_set, prepared):
    other = prepare_allocation(tmp_path, "--seed", 2)
    assert "was not recorded" in pack_beside.record(other.gold, test_set)
    assert prepared.manifest["checksum"] in pack_beside.record(prepared.gold, test_set)
    assert pack_beside.record(prepared.gold, test_set) == ""
    assert Pack.objects.get().stored_name == ""


def test_a_manifest_replaces_another_only_before_the_first_entry(
    tmp_path, test_set, prepared, participant
):
    other = prepare_allocation(tmp_path, rows=[[a, b, score / 2] for a, b, score in pairs()])
    pack_beside.record(other.gold, test_set)
    assert "It replaces the pack from" in pack_beside.record(prepared.gold, test_set)
    builders.submit(participant, test_set.benchmark, {"p.csv": prepared.gold.read_bytes()})
    assert "Entries may rest on the present one" in pack_beside.record(other.gold, test_set)
    assert packs.pack_of(test_set).checksum == prepared.manifest["checksum"]


def test_a_manifest_beside_a_gold_file_never_displaces_a_download(tmp_path, pack):
    rows = [[a, b, score / 2] for a, b, score in pairs()]
    message = pack_beside.record(prepare_allocation(tmp_path, rows=rows).gold, pack.test_set)
    assert "Replace that in the console" in message
    assert packs.pack_of(pack.test_set) == pack


@pytest.mark.parametrize(("labels", "warned"), [("held-out", True), ("public", False)])
def test_an_organiser_is_told_that_the_command_rebuilds_held_out_labels(
    client, owner, test_set, prepared, labels, warned
):
    test_set.labels = labels
    test_set.save()
    client.force_login(owner)
    page = client.get(reverse("console-pack", args=[test_set.pk])).text
    done = polyboard("import-gold", SLUG, prepared.gold)
    for told in (page, done.stderr):
        assert ("it rebuilds them" in told) == warned


def test_gold_that_was_prepared_for_another_task_is_not_imported(db, tmp_path):
    done = polyboard("import-gold", SLUG, prepare_extraction(tmp_path).gold)
    assert (done.exit_code, "prepared for mevaker-extraction" in done.stderr) == (1, True)
    assert not Benchmark.objects.get(slug=SLUG).test_sets.exists()


def test_tracks_that_the_pack_has_no_inputs_for_are_counted(db, tmp_path):
    gold = prepare_xmind(tmp_path).gold
    assert "no inputs" not in polyboard("import-gold", "xmind", gold, "--language", "swh").output
    widened = polyboard("import-gold", "xmind", gold).output
    assert re.search("no inputs for 48 of this gold's tracks.*An import for", widened)
    too_late = polyboard("import-gold", "xmind", gold, "--language", "swh").output
    assert re.search("no inputs for 48 of this gold's tracks.*from the definition", too_late)
    assert "An import for" not in too_late


@pytest.mark.parametrize(("narrowing", "warned"), [((), True), (("--language", "swh"), False)])
def test_the_console_counts_them_too(client, owner, tmp_path, narrowing, warned):
    gold = prepare_xmind(tmp_path).gold
    polyboard("import-gold", "xmind", gold, *narrowing)
    client.force_login(owner)
    with (gold.parent.parent / "public" / "manifest.json").open("rb") as manifest:
        page = reverse("console-pack", args=[Pack.objects.get().test_set_id])
        told = client.post(page, {"file": manifest}, follow=True).text
    assert "The input pack is saved." in told
    assert ("no inputs for 48 of this gold" in told) == warned


def test_the_command_that_prepare_prints_serves_the_packs_tracks_alone(db, tmp_path):
    [command] = re.findall("polyboard (import-gold .*)", prepare_xmind(tmp_path).result.stdout)
    assert "is live on 9 tracks" in polyboard(*shlex.split(command)).output


@pytest.mark.parametrize("labels", ["held-out", "public"])
def test_a_new_split_is_told_that_an_earlier_pack_gave_labels_away(pack, prepared, labels):
    def is_warned(gold):
        found = preview.cautions(builders.read_gold(SLUG, gold, labels=labels))
        return any("training file holds labels of this test set" in each for each in found)

    packs.remove(by=None, pack=pack)
    assert not is_warned(prepared.gold.read_bytes())
    assert is_warned(builders.SIMILARITY.gold()) == (labels == "held-out")


def test_other_items_are_told_that_those_in_common_with_public_labels_are_known(db, prepared):
    builders.load_gold(SLUG, prepared.gold.read_bytes(), labels="public")
    found = preview.cautions(
        builders.read_gold(SLUG, builders.SIMILARITY.gold(), labels="held-out")
    )
    assert any("no item that the two share is held out" in each for each in found)
