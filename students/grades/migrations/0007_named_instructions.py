"""In a draft's preview, a file's "told" is now its "instructions", and its bases have named keys."""

from django.db import migrations


def rename_the_keys(apps, schema_editor):
    uploads = apps.get_model("uploads", "Upload").objects.using(schema_editor.connection.alias)
    for draft in uploads.filter(kind="marks", state="draft", preview__isnull=False):
        for file in draft.preview["detail"]["files"]:
            file["instructions"] = file.pop("told")
            file["bases"] = [named(basis) for basis in file["bases"]]
        draft.save(update_fields=["preview"])


def named(basis):
    return basis if isinstance(basis, dict) else {"label": basis[0], "count": basis[1]}


class Migration(migrations.Migration):
    dependencies = [("importing", "0006_recount_classes"), ("uploads", "0004_draft_tables")]

    operations = [migrations.RunPython(rename_the_keys)]
