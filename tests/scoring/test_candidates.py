"""MIND's own form of candidates is read by array operations, to the same result as any other."""

import pytest

from scoring.ranking.candidates import BAD, Codes

SOUND = ["N7-1", "N1234567-1", "N12345678-1", "a-b-0", "é-1", "N1-0\tN2-1", "N1-0\nN2-1", " N1-0"]
FAULTY = ["", "N1", "-1", "N1-2", "N1-/", "N1_1"]


def spelled_out(token):
    article, _, label = token.rpartition("-")
    return (article, int(label)) if article and label in ("0", "1") else None


@pytest.mark.parametrize("odd", SOUND + FAULTY)
def test_each_code_names_its_article_and_label_whichever_way_a_block_is_read(odd):
    codes, plain = Codes(has_news=True), ["N7-0 N123456-1 N70-0", "N7-1"]
    for cells in (plain, [odd, *plain], [*plain, f"N9-1 {odd}"], plain):
        lengths, coded = codes.of(cells)
        names, tokens = list(codes.articles), [cell.split() or [""] for cell in cells]
        assert lengths.tolist() == list(map(len, tokens))
        read = [None if code == BAD else (names[code // 2], code % 2) for code in coded.tolist()]
        assert read == [spelled_out(token) for own in tokens for token in own]
