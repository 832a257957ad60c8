import annotations.models.people
import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
    ]

    operations = [
        migrations.CreateModel(
            name='Campaign',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('protocol', models.CharField(max_length=20)),
                ('state', models.CharField(choices=[('open', 'Open'), ('paused', 'Paused'), ('closed', 'Closed')], default='open', max_length=10)),
                ('source_language', models.CharField(max_length=35)),
                ('target_language', models.CharField(max_length=35)),
                ('shows', models.CharField(choices=[('source', 'Source'), ('reference', 'Reference'), ('both', 'Both')], default='source', max_length=10)),
                ('side_by_side', models.BooleanField(default=False)),
                ('guidelines', models.TextField(blank=True)),
                ('glossary', models.JSONField(default=list)),
                ('reuse', models.CharField(choices=[('text', 'Text'), ('context', 'Context'), ('off', 'Off')], default='off', max_length=10)),
                ('raters_per_item', models.PositiveSmallIntegerField(default=1)),
                ('assignment', models.CharField(choices=[('advance', 'Advance'), ('pool', 'Pool')], default='advance', max_length=10)),
                ('design', models.JSONField(default=dict)),
                ('imported', models.BooleanField(default=False)),
                ('reusable', models.BooleanField(default=True)),
                ('profile', models.JSONField(default=dict)),
                ('revision', models.PositiveBigIntegerField(default=1)),
                ('items_wanted', models.PositiveIntegerField(default=0)),
                ('items_done', models.PositiveIntegerField(default=0)),
                ('items_reused', models.PositiveIntegerField(default=0)),
                ('items_to_do', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='Document',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=300)),
                ('domain', models.CharField(blank=True, max_length=100)),
                ('position', models.PositiveIntegerField()),
                ('is_batch', models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name='Heartbeat',
            fields=[
                ('worker', models.CharField(max_length=300, primary_key=True, serialize=False)),
                ('queue', models.CharField(max_length=20)),
                ('seen_at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Output',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.CharField(max_length=100)),
                ('digest', models.CharField(max_length=32)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='Project',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('synonyms', models.JSONField(default=list)),
                ('is_sample', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='ScoreSet',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('human', models.BooleanField(default=False)),
                ('lower_is_better', models.BooleanField(default=False)),
                ('revision', models.PositiveIntegerField(default=1)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='User',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('is_superuser', models.BooleanField(default=False, help_text='Designates that this user has all permissions without explicitly assigning them.', verbose_name='superuser status')),
                ('username', models.CharField(error_messages={'unique': 'A user with that username already exists.'}, help_text='Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.', max_length=150, unique=True, validators=[django.contrib.auth.validators.UnicodeUsernameValidator()], verbose_name='username')),
                ('first_name', models.CharField(blank=True, max_length=150, verbose_name='first name')),
                ('last_name', models.CharField(blank=True, max_length=150, verbose_name='last name')),
                ('email', models.EmailField(blank=True, max_length=254, verbose_name='email address')),
                ('is_staff', models.BooleanField(default=False, help_text='Designates whether the user can log into this admin site.', verbose_name='staff status')),
                ('is_active', models.BooleanField(default=True, help_text='Designates whether this user should be treated as active. Unselect this instead of deleting accounts.', verbose_name='active')),
                ('date_joined', models.DateTimeField(default=django.utils.timezone.now, verbose_name='date joined')),
                ('groups', models.ManyToManyField(blank=True, help_text='The groups this user belongs to. A user will get all permissions granted to each of their groups.', related_name='user_set', related_query_name='user', to='auth.group', verbose_name='groups')),
                ('user_permissions', models.ManyToManyField(blank=True, help_text='Specific permissions for this user.', related_name='user_set', related_query_name='user', to='auth.permission', verbose_name='user permissions')),
            ],
            options={
                'verbose_name': 'user',
                'verbose_name_plural': 'users',
                'abstract': False,
            },
            managers=[
                ('objects', django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name='Crowd',
            fields=[
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='annotations.campaign')),
                ('secret', models.CharField(blank=True, max_length=40)),
                ('group', models.CharField(default='crowd', help_text='Reports can filter on it.', max_length=100)),
                ('max_workers', models.PositiveIntegerField(default=50, help_text='The link lets no more in, counting those who fail the test.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(10000)], verbose_name='most workers')),
                ('documents_each', models.PositiveSmallIntegerField(blank=True, help_text='Empty lets a worker go on until nothing is left.', null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(10000)], verbose_name='documents for each worker')),
                ('completion_code', models.CharField(blank=True, help_text='Shown to a worker who has finished. Empty gives each worker a code of their own.', max_length=100)),
            ],
        ),
        migrations.CreateModel(
            name='Refresh',
            fields=[
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='refresh', serialize=False, to='annotations.campaign')),
                ('turn', models.PositiveBigIntegerField(default=0)),
                ('rest_until', models.DateTimeField(default=django.utils.timezone.now)),
                ('attempts', models.PositiveIntegerField(default=0)),
                ('error', models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name='Rules',
            fields=[
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='annotations.campaign')),
                ('pass_mark', models.PositiveSmallIntegerField(default=70, help_text="Percent of the test's items that a rater must get right.", validators=[django.core.validators.MaxValueValidator(100)])),
                ('tolerance', models.PositiveSmallIntegerField(default=25, help_text='Percent of the scale by which a score may be off, or of known errors that may be missed.', validators=[django.core.validators.MaxValueValidator(99)])),
                ('check_rate', models.PositiveSmallIntegerField(default=10, help_text="Extra documents with checks for every 100 of a rater's own, rounded up.", validators=[django.core.validators.MaxValueValidator(100)])),
            ],
        ),
        migrations.CreateModel(
            name='StoredSheet',
            fields=[
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='sheet', serialize=False, to='annotations.campaign')),
                ('revision', models.PositiveBigIntegerField()),
                ('digest', models.CharField(max_length=32)),
                ('content', models.BinaryField()),
                ('judged', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='Tally',
            fields=[
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='annotations.campaign')),
                ('revision', models.PositiveBigIntegerField(default=0)),
                ('items', models.JSONField(default=list)),
                ('effort', models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name='GuidelineNote',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='guideline_notes', to='annotations.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='Item',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('work', 'Work'), ('review', 'Review'), ('practice', 'Practice'), ('test', 'Test'), ('check', 'Check'), ('scratch', 'Translation from nothing')], default='work', max_length=10)),
                ('slot', models.PositiveSmallIntegerField(default=0)),
                ('reused', models.BooleanField(default=False)),
                ('no_reuse', models.BooleanField(default=False)),
                ('text_key', models.CharField(blank=True, max_length=32)),
                ('context_key', models.CharField(blank=True, max_length=32)),
                ('passed', models.BooleanField(null=True)),
                ('draft', models.JSONField(null=True)),
                ('skipped', models.BooleanField(default=False)),
                ('returned', models.BooleanField(default=False)),
                ('taken_out', models.BooleanField(default=False)),
                ('left_out', models.BooleanField(default=False)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='items', to='annotations.campaign')),
                ('reviews', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='annotations.item')),
            ],
        ),
        migrations.CreateModel(
            name='Judgement',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uuid', models.UUIDField(unique=True)),
                ('kind', models.CharField(choices=[('work', 'Work'), ('review', 'Review'), ('practice', 'Practice'), ('test', 'Test'), ('check', 'Check'), ('scratch', 'Translation from nothing')], default='work', max_length=10)),
                ('origin', models.CharField(choices=[('rater', 'Rater'), ('imported', 'Imported'), ('automatic', 'Automatic')], default='rater', max_length=10)),
                ('group', models.CharField(blank=True, max_length=100)),
                ('body', models.JSONField()),
                ('seconds', models.FloatField(null=True)),
                ('text_key', models.CharField(blank=True, max_length=32)),
                ('context_key', models.CharField(blank=True, max_length=32)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='judgements', to='annotations.campaign')),
                ('made_for', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='annotations.item')),
                ('prefilled_from', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='annotations.judgement')),
                ('replaces', models.OneToOneField(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='replaced_by', to='annotations.judgement')),
            ],
        ),
        migrations.AddField(
            model_name='item',
            name='judgement',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='items', to='annotations.judgement'),
        ),
        migrations.AddField(
            model_name='item',
            name='review',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='annotations.judgement'),
        ),
        migrations.CreateModel(
            name='KnownAnswer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('practice', 'Practice'), ('test', 'Test'), ('check', 'Attention check')], max_length=10)),
                ('reference', models.TextField(blank=True)),
                ('answer', models.JSONField()),
                ('explanation', models.TextField(blank=True)),
                ('withdrawn', models.BooleanField(default=False)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='known_answers', to='annotations.campaign')),
            ],
        ),
        migrations.AddField(
            model_name='item',
            name='known',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='items', to='annotations.knownanswer'),
        ),
        migrations.AddField(
            model_name='item',
            name='output',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='items', to='annotations.output'),
        ),
        migrations.AddField(
            model_name='campaign',
            name='references',
            field=models.ManyToManyField(related_name='+', to='annotations.output'),
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('function', models.CharField(max_length=200)),
                ('arguments', models.JSONField(default=dict)),
                ('digest', models.CharField(db_index=True, max_length=32)),
                ('state', models.CharField(choices=[('working', 'Working'), ('ready', 'Ready'), ('failed', 'Failed')], db_index=True, default='working', max_length=10)),
                ('progress', models.FloatField(default=0)),
                ('result', models.JSONField(null=True)),
                ('error', models.TextField(blank=True)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='annotations.project')),
            ],
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('manager', 'Manager'), ('viewer', 'Viewer')], max_length=10)),
                ('secret', models.CharField(default=annotations.models.people.new_secret, max_length=40)),
                ('expires_at', models.DateTimeField()),
                ('created_by', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='annotations.project')),
            ],
        ),
        migrations.AddField(
            model_name='campaign',
            name='project',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='campaigns', to='annotations.project'),
        ),
        migrations.CreateModel(
            name='AuditEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('action', models.TextField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('campaign', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='audit_entries', to='annotations.campaign')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='audit_entries', to='annotations.project')),
            ],
        ),
        migrations.CreateModel(
            name='ApiToken',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('scope', models.CharField(choices=[('read', 'Read'), ('upload', 'Upload outputs and read their results'), ('full', 'Everything')], default='full', max_length=10)),
                ('expires_at', models.DateTimeField(null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tokens', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotations.project')),
            ],
        ),
        migrations.CreateModel(
            name='Rater',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('group', models.CharField(blank=True, max_length=100)),
                ('secret', models.CharField(blank=True, max_length=40)),
                ('worker_id', models.CharField(blank=True, max_length=200)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='raters', to='annotations.project')),
            ],
        ),
        migrations.CreateModel(
            name='Participant',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('removed', models.BooleanField(default=False)),
                ('left_out', models.BooleanField(default=False)),
                ('stage', models.CharField(default='work', max_length=10)),
                ('reviews_only', models.BooleanField(default=False)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='participants', to='annotations.campaign')),
                ('rater', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='participations', to='annotations.rater')),
            ],
        ),
        migrations.CreateModel(
            name='Note',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uuid', models.UUIDField(unique=True)),
                ('type', models.CharField(choices=[('comment', 'Comment'), ('question', 'Question'), ('skip', 'Skip'), ('return', 'Return')], max_length=10)),
                ('text', models.TextField()),
                ('seconds', models.FloatField(default=0)),
                ('answer', models.TextField(blank=True)),
                ('handled', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='notes', to='annotations.campaign')),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='notes', to='annotations.item')),
                ('rater', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='notes', to='annotations.rater')),
            ],
        ),
        migrations.AddField(
            model_name='judgement',
            name='rater',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='judgements', to='annotations.rater'),
        ),
        migrations.AddField(
            model_name='item',
            name='rater',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='items', to='annotations.rater'),
        ),
        migrations.CreateModel(
            name='Report',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('revision', models.PositiveBigIntegerField()),
                ('final', models.BooleanField(default=False)),
                ('data', models.JSONField()),
                ('details', models.JSONField(default=dict)),
                ('groups', models.JSONField(default=dict)),
                ('created_at', models.DateTimeField(auto_now=True)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reports', to='annotations.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='Scheme',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('preset', models.CharField(blank=True, max_length=30)),
                ('categories', models.JSONField(default=list)),
                ('severities', models.JSONField(default=list)),
                ('max_errors', models.PositiveSmallIntegerField(null=True)),
                ('weights', models.JSONField(default=list)),
                ('guidelines', models.TextField(blank=True)),
                ('clarified_at', models.DateTimeField(null=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='schemes', to='annotations.project')),
            ],
        ),
        migrations.AddField(
            model_name='campaign',
            name='scheme',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='campaigns', to='annotations.scheme'),
        ),
        migrations.CreateModel(
            name='Segment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('external_id', models.CharField(blank=True, max_length=300)),
                ('source', models.TextField(blank=True)),
                ('tags', models.JSONField(default=list)),
                ('words', models.PositiveIntegerField()),
                ('digest', models.CharField(max_length=32)),
                ('set_aside', models.CharField(blank=True, max_length=100)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='segments', to='annotations.document')),
            ],
        ),
        migrations.CreateModel(
            name='SampledSegment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('slots', models.PositiveSmallIntegerField(default=1)),
                ('taken_out', models.CharField(blank=True, max_length=300)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='sample', to='annotations.campaign')),
                ('segment', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='annotations.segment')),
            ],
        ),
        migrations.AddField(
            model_name='knownanswer',
            name='place',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='annotations.segment'),
        ),
        migrations.AddField(
            model_name='item',
            name='segment',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='items', to='annotations.segment'),
        ),
        migrations.CreateModel(
            name='Study',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=500)),
                ('people', models.CharField(max_length=150)),
                ('against', models.JSONField(default=list)),
                ('test', models.CharField(default='pearson', max_length=30)),
                ('data', models.JSONField(null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='annotations.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='studies', to='annotations.project')),
            ],
        ),
        migrations.CreateModel(
            name='System',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('kind', models.CharField(choices=[('machine', 'Machine'), ('human', 'Human')], default='machine', max_length=10)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='systems', to='annotations.project')),
            ],
        ),
        migrations.AddField(
            model_name='output',
            name='system',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='outputs', to='annotations.system'),
        ),
        migrations.CreateModel(
            name='SystemScores',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('system', models.CharField(max_length=200)),
                ('version', models.CharField(max_length=100)),
                ('values', models.BinaryField(default=b'')),
                ('rated', models.PositiveIntegerField(default=0)),
                ('mean', models.FloatField(null=True)),
                ('score', models.FloatField(null=True)),
                ('output', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotations.output')),
                ('score_set', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='systems', to='annotations.scoreset')),
            ],
        ),
        migrations.CreateModel(
            name='Task',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('work', 'Work'), ('review', 'Review'), ('practice', 'Practice'), ('test', 'Test'), ('check', 'Check'), ('scratch', 'Translation from nothing')], default='work', max_length=10)),
                ('outputs', models.JSONField(default=list)),
                ('position', models.FloatField(default=0)),
                ('words', models.PositiveIntegerField(default=0)),
                ('claimed_at', models.DateTimeField(null=True)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='annotations.campaign')),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='annotations.document')),
                ('rater', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='tasks', to='annotations.rater')),
            ],
        ),
        migrations.AddField(
            model_name='item',
            name='task',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='items', to='annotations.task'),
        ),
        migrations.CreateModel(
            name='TestSet',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('source_language', models.CharField(max_length=35)),
                ('target_language', models.CharField(max_length=35)),
                ('hidden', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='test_sets', to='annotations.project')),
            ],
        ),
        migrations.AddField(
            model_name='segment',
            name='test_set',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='segments', to='annotations.testset'),
        ),
        migrations.AddField(
            model_name='scoreset',
            name='test_set',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='score_sets', to='annotations.testset'),
        ),
        migrations.AddField(
            model_name='output',
            name='test_set',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='outputs', to='annotations.testset'),
        ),
        migrations.AddField(
            model_name='document',
            name='test_set',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='documents', to='annotations.testset'),
        ),
        migrations.CreateModel(
            name='Translation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField(blank=True)),
                ('tags', models.JSONField(default=list)),
                ('digest', models.CharField(max_length=32)),
                ('segment', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='translations', to='annotations.segment')),
            ],
        ),
        migrations.CreateModel(
            name='Line',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('set_aside', models.CharField(blank=True, max_length=100)),
                ('output', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='lines', to='annotations.output')),
                ('segment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='lines', to='annotations.segment')),
                ('translation', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='lines', to='annotations.translation')),
            ],
        ),
        migrations.AddField(
            model_name='knownanswer',
            name='translation',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='annotations.translation'),
        ),
        migrations.AddField(
            model_name='judgement',
            name='translation',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='judgements', to='annotations.translation'),
        ),
        migrations.AddField(
            model_name='item',
            name='translation',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='items', to='annotations.translation'),
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=32)),
                ('choices', models.JSONField(default=dict)),
                ('preview', models.JSONField(null=True)),
                ('stored', models.JSONField(null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotations.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='annotations.project')),
            ],
        ),
        migrations.AddField(
            model_name='testset',
            name='upload',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='annotations.upload'),
        ),
        migrations.AddField(
            model_name='output',
            name='upload',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='annotations.upload'),
        ),
        migrations.CreateModel(
            name='UploadedFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('role', models.CharField(blank=True, max_length=10)),
                ('data', models.BinaryField()),
                ('upload', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='files', to='annotations.upload')),
            ],
        ),
        migrations.CreateModel(
            name='MetricCache',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=32)),
                ('signatures', models.JSONField()),
                ('content', models.BinaryField()),
                ('output', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotations.output')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('output', 'key'), name='one_metric_cache_per_key')],
            },
        ),
        migrations.CreateModel(
            name='Entry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('cost', models.JSONField(default=dict)),
                ('estimate', models.JSONField(null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='annotations.campaign')),
                ('output', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='entries', to='annotations.output')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('campaign', 'output'), name='one_entry_per_output')],
            },
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(choices=[('manager', 'Manager'), ('viewer', 'Viewer')], max_length=10)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='memberships', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to='annotations.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'user'), name='one_role_per_project')],
            },
        ),
        migrations.AddConstraint(
            model_name='rater',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_rater_per_name'),
        ),
        migrations.AddConstraint(
            model_name='participant',
            constraint=models.UniqueConstraint(fields=('campaign', 'rater'), name='one_place_per_rater'),
        ),
        migrations.AddConstraint(
            model_name='report',
            constraint=models.UniqueConstraint(condition=models.Q(('final', False)), fields=('campaign',), name='one_running_report'),
        ),
        migrations.AddConstraint(
            model_name='scheme',
            constraint=models.UniqueConstraint(condition=models.Q(('preset', ''), _negated=True), fields=('project', 'preset'), name='one_scheme_per_preset'),
        ),
        migrations.AddConstraint(
            model_name='sampledsegment',
            constraint=models.UniqueConstraint(fields=('campaign', 'segment'), name='sampled_once'),
        ),
        migrations.AddConstraint(
            model_name='system',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_system_per_name'),
        ),
        migrations.AddConstraint(
            model_name='systemscores',
            constraint=models.UniqueConstraint(fields=('score_set', 'system', 'version'), name='scores_once_per_system'),
        ),
        migrations.AddIndex(
            model_name='segment',
            index=models.Index(fields=['digest'], name='annotations_digest_ae216c_idx'),
        ),
        migrations.AddConstraint(
            model_name='segment',
            constraint=models.UniqueConstraint(fields=('test_set', 'position'), name='one_segment_per_place'),
        ),
        migrations.AddConstraint(
            model_name='scoreset',
            constraint=models.UniqueConstraint(fields=('test_set', 'name'), name='one_score_set_per_name'),
        ),
        migrations.AddConstraint(
            model_name='translation',
            constraint=models.UniqueConstraint(fields=('segment', 'digest'), name='one_translation_per_text'),
        ),
        migrations.AddConstraint(
            model_name='line',
            constraint=models.UniqueConstraint(fields=('output', 'segment'), name='one_line_per_segment'),
        ),
        migrations.AddIndex(
            model_name='judgement',
            index=models.Index(fields=['text_key'], name='annotations_text_ke_5bf23a_idx'),
        ),
        migrations.AddIndex(
            model_name='judgement',
            index=models.Index(condition=models.Q(('prefilled_from__isnull', False)), fields=['prefilled_from'], name='judgement_has_prefilled_from'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(fields=['campaign', 'text_key'], name='annotations_campaig_f77d95_idx'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('reviews__isnull', False)), fields=['reviews'], name='item_has_reviews'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('review__isnull', False)), fields=['review'], name='item_has_review'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('known__isnull', False)), fields=['known'], name='item_has_known'),
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.UniqueConstraint(fields=('campaign', 'kind', 'output', 'segment', 'slot'), name='one_item_per_slot'),
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.UniqueConstraint(fields=('campaign', 'kind', 'output', 'segment', 'rater'), name='one_slot_per_rater'),
        ),
        migrations.AddConstraint(
            model_name='output',
            constraint=models.UniqueConstraint(fields=('system', 'test_set', 'version'), name='one_output_per_version'),
        ),
    ]
