"""A form that was opened before someone else's change must not undo or overlook it."""

from collections.abc import Iterable
from typing import TypeVar
from zlib import crc32

from django import forms
from django.http import HttpRequest

from scoring.errors import Refusal

_Form = TypeVar("_Form", bound=forms.Form)


def seen(facts: Iterable[object]) -> str:
    """For a form's hidden field `seen`: the facts on the page that its button rests on."""
    return " ".join(f"{crc32(str(fact).encode()):x}" for fact in facts)


def require_seen(request: HttpRequest, facts: Iterable[object], news: str) -> None:
    """Refuse if a fact has come since the page was drawn. One that has gone is no obstacle."""
    shown = request.POST.get("seen")
    if shown is not None and {*seen(facts).split()} - {*shown.split()}:
        raise Refusal(f"Nothing was done. {news} since you opened this page, so look it over.")


def minding_others(form: _Form) -> _Form:
    """For a form whose initial values are the stored ones. It is sent back with what it showed.

    If those have changed since, it comes back unsaved, with the changes of both.
    """
    for each in form.fields.values():
        each.show_hidden_initial = True
    if overtaken := [field for field in form if _is_overtaken(field)]:
        data = {name: form.data[name] for name in form.data}
        for field in overtaken:
            data[field.html_initial_name] = _stored(field)
            if field.name not in form.changed_data:
                data[field.html_name] = _stored(field)
        form.data = data
        labels = ", ".join(f"“{field.label}”" for field in overtaken)
        form.add_error(
            None,
            f"Nothing was saved: someone has changed {labels} since you opened this page. The form "
            "now has your changes, and otherwise theirs. Look it over, and save again.",
        )
    return form


def _is_overtaken(field: forms.BoundField) -> bool:
    shown = field.form.data.get(field.html_initial_name)
    if shown is None or shown.split() == _stored(field).split():  # Browsers change line ends
        return False
    try:
        return bool(field.field.to_python(field.data) != field.field.to_python(_stored(field)))
    except forms.ValidationError:
        return True


def _stored(field: forms.BoundField) -> str:
    return "" if field.initial is None else str(field.initial)
