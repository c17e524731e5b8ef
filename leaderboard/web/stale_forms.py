"""A form that was opened before someone else's change must not undo that change."""

from typing import TypeVar

from django import forms

_Form = TypeVar("_Form", bound=forms.Form)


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
