import pytest
from django.template.defaultfilters import urlize

from leaderboard.web.filters import bare_links


@pytest.mark.parametrize("address", ["https://example.org/x", "https://example.org/Task_(2026)"])
def test_a_markdown_link_leads_to_its_address(address):
    html = urlize(bare_links(f"See [<b>the data</b>]({address})."))
    assert html.startswith(f'See &lt;b&gt;the data&lt;/b&gt; (<a href="{address}"')
