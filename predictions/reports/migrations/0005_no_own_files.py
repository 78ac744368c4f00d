from django.db import migrations


def drop_their_jobs(apps, schema_editor):
    """Nothing can run them any more. Their files were only ever kept for 12 hours."""
    apps.get_model("jobs", "Job").objects.filter(kind="reports").delete()


class Migration(migrations.Migration):

    dependencies = [
        ('reports', '0004_batch_content'),
    ]

    operations = [
        migrations.DeleteModel(name='BatchContent'),
        migrations.DeleteModel(name='Batch'),
        migrations.RunPython(drop_their_jobs, migrations.RunPython.noop),
    ]
