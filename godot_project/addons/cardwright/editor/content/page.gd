@tool
extends "../widgets/page.gd"
## The content editor: a list of definitions, the form of one, and beside it the card and its uses.

const Browser: GDScript = preload("browser.gd")
const CardPanel: GDScript = preload("card_panel.gd")
const CardWorth: GDScript = preload("../worth/card_worth.gd")
const Commands: GDScript = preload("commands.gd")
const DeckEdits: GDScript = preload("../deck/edits.gd")
const Edits: GDScript = preload("edits.gd")
const Faults: GDScript = preload("faults.gd")
const Form: GDScript = preload("../form/form.gd")
const Kinds: GDScript = preload("kinds.gd")
const Package: GDScript = preload("package.gd")
const Packages: GDScript = preload("../project/packages.gd")
const Pictures: GDScript = preload("../project/pictures.gd")
const Portrait: GDScript = preload("portrait.gd")
const Source: GDScript = preload("../project/source.gd")
const TagSources: GDScript = preload("../tags/sources.gd")
const Uses: GDScript = preload("uses.gd")

const MOST_FAULTS_SHOWN: int = 3

var package: Package
var commands: Commands
var package_chooser: OptionButton
var browser: Browser
var form: Form = Form.new()
var card_panel: CardPanel
var portrait: Portrait = Portrait.new()
var worth: CardWorth
var uses: Uses = Uses.new()
## Takes the controls beside the form.
var side: VBoxContainer = VBoxContainer.new()
var origin: Label
var faults: Label

var _packages: Packages
var _folder: String
var _openings: int = -1
## The definition as the form has it.
var _shown: Dictionary
var _is_side_stale: bool = false


func _init(shown: Subject = null, packages: Packages = null, edits: Edits = null, deck_edits: DeckEdits = null) -> void:
	super(shown)
	theme = Look.compact_theme()
	_packages = packages
	package = Package.new(edits)
	commands = Commands.new(package)
	browser = Browser.new(package, commands, packages.thumbnails)
	card_panel = CardPanel.new(subject, deck_edits)
	worth = CardWorth.new(subject)
	form.context.thumbnails = packages.thumbnails
	form.context.find_tags = _find_tags
	form.context.commit = _commit
	_lay_out()
	edits.changed.connect(invalidate)
	packages.changed.connect(invalidate)
	packages.thumbnails.arrived.connect(_outdate_side)
	browser.selection_changed.connect(_show_definition)
	card_panel.picture_dropped.connect(_set_art)
	portrait.picture_dropped.connect(_set_art)
	for request: Signal in [commands.finished, uses.definition_requested, form.context.definition_requested]:
		request.connect(show_definition)


func _ready() -> void:
	ProjectSettings.settings_changed.connect(follow_look)
	get_window().files_dropped.connect(_on_files_dropped)
	EditorInterface.get_resource_filesystem().resources_reimported.connect(_outdate_side.unbind(1))


## The side follows once the form is built, so that no one frame has to do both.
func _process(_delta: float) -> void:
	if _is_side_stale and is_visible_in_tree() and body.visible and form.context.is_at_rest():
		_is_side_stale = false
		_show_side()


func _shortcut_input(event: InputEvent) -> void:
	if Look.is_search_key(event) and browser.is_visible_in_tree():
		browser.search.grab_focus()
		accept_event()


## In the open package, unless another [param folder] is given.
func show_definition(kind: String, id: String, folder: String = "") -> void:
	form.finish_typing()
	_follow_subject()
	_folder = folder if folder else _folder
	if _packages.watcher(_folder) and package.open(_folder):
		browser.select(kind, id)
		if folder:
			invalidate()


## Draws the card with the project's look afresh, as after its theme or its main scene has changed.
func follow_look() -> void:
	card_panel.forget_views()
	_outdate_side()


## A picture from anywhere on the disk becomes the art of the definition in view.
func use_dropped_file(file: String) -> void:
	if Pictures.is_picture(file) and "art" in form.root.shape.properties:
		_set_art(Pictures.bring_in(file, _folder.get_base_dir().path_join("art")))


func _lay_out() -> void:
	var split: Control = Look.fill(body, HSplitContainer.new())
	Look.fill(split, browser, 0.22)
	package_chooser = Look.chooser(browser, "The package to edit", 130, _choose_package)
	browser.move_child(package_chooser, 0)
	var rest: Control = Look.fill(split, HSplitContainer.new(), 0.78)
	var middle: Control = Look.fill(rest, VBoxContainer.new(), 0.66)
	middle.custom_minimum_size.x = Look.scaled(220)
	origin = Look.paragraph(middle, "", &"dim")
	Look.fill(middle, form)
	faults = Look.paragraph(middle, "", &"error")
	faults.max_lines_visible = 2 * MOST_FAULTS_SHOWN
	var scroll: ScrollContainer = Look.fill(rest, ScrollContainer.new(), 0.34)
	scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	Look.fill(scroll, side)
	side.add_child(card_panel)
	side.add_child(portrait)
	Look.fill(side, uses)
	side.add_child(worth)


func _refresh() -> String:
	_follow_subject()
	var watcher: CombatWatcher = _packages.watcher(_folder)
	if watcher == null or not package.open(_folder):
		return "The project has no package to edit."
	var folders: PackedStringArray = _packages.folders()
	Look.offer(package_chooser, Array(folders).map(func(own: String) -> String: return own.trim_prefix("res://")))
	package_chooser.select(folders.find(_folder))
	package_chooser.visible = folders.size() > 1
	if watcher.get_content():
		package.files.use_content(watcher.get_content())
	browser.refresh()
	_show_definition()
	return ""


func _follow_subject() -> void:
	if _openings != subject.openings or _packages.watcher(_folder) == null:
		_openings = subject.openings
		var folders: PackedStringArray = _packages.outermost_folders()
		_folder = subject.folder.simplify_path() if subject.watcher() else folders[0] if folders else ""


func _choose_package() -> void:
	show_definition(browser.kind, "", _packages.folders()[package_chooser.selected])


func _show_definition() -> void:
	_shown = package.files.read(browser.kind, browser.id)
	browser.faulty = Faults.of_kind(_packages.watcher(_folder), _folder, browser.kind)
	form.visible = not _shown.is_empty()
	side.visible = form.visible
	origin.visible = not _shown.get("is_own", false)
	origin.text = "Press New to create the first %s." % Kinds.noun(browser.kind).to_lower()
	if _shown:
		origin.text = "This belongs to a package that yours builds on. Changing it gives yours a copy that overrides it."
		form.context.files = package.files
		form.show_definition(browser.kind, browser.id, package.shape(browser.kind), _shown.value)
	_show_faults(browser.faulty.get(browser.id, {}))
	card_panel.visible = browser.kind == "cards"
	worth.visible = card_panel.visible
	_outdate_side()


func _show_faults(messages: Dictionary) -> void:
	var lines: PackedStringArray = []
	for within: String in messages.keys().slice(0, MOST_FAULTS_SHOWN):
		lines.append((Faults.describe(within) + ": " if within else "") + messages[within].message)
	var watcher: CombatWatcher = _packages.watcher(_folder)
	if lines.is_empty() and _shown.is_empty() and watcher.is_ready() and not watcher.is_valid():
		lines.append("A file that cannot be read is not listed. The Content panel says what is wrong.")
	faults.text = "\n".join(lines)
	Look.tint(faults, Faults.severity(messages))
	faults.visible = not lines.is_empty()
	if messages != form.context.problems:
		form.context.problems = messages
		form.context.problems_changed.emit()


func _outdate_side() -> void:
	_is_side_stale = true


func _show_side() -> void:
	if _shown.is_empty() or _packages.watcher(_folder) == null:
		return
	var places: Array = package.files.get_uses(browser.kind, browser.id)
	var content: CombatContent = _packages.watcher(_folder).get_content()
	var is_hero: bool = places.any(func(place: Dictionary) -> bool: return place.get("path", "").ends_with("playerId"))
	portrait.show_definition(content, browser.kind, browser.id, is_hero)
	if browser.kind == "cards":
		var copies: int = 0
		if subject.deck and subject.content:
			copies = subject.deck.selection.split("\n").count(browser.id)
		if copies > 0 and not subject.deck.is_built_in():
			places = [{file = subject.deck.resource_path, line = 0, column = 0}] + places
		card_panel.show_card(content, browser.id, copies)
		worth.show_card(browser.id)
	uses.show_places(places)


## A path means something only in the definition that the user saw, so a change made on a stale form is dropped.
func _commit(title: String, plan: Callable, created: PackedStringArray = []) -> void:
	package.files.refresh()
	var seen: Variant = form.root.value
	if typeof(seen) != typeof(_read()) or seen != _read():
		Source.tell(
			"`%s` was changed by another program. The form now shows that; make your change again." % form.context.id,
			true
		)
		invalidate()
		return
	package.change(title, form.context.kind, form.context.id, plan, created)


func _read() -> Variant:
	return package.files.read(form.context.kind, form.context.id).get("value")


func _find_tags() -> Dictionary[String, String]:
	return TagSources.new(_packages).descriptions()


func _set_art(path: String) -> void:
	if path:
		form.context.put(["art"], path)


func _on_files_dropped(files: PackedStringArray) -> void:
	var is_over: bool = form.is_visible_in_tree() and get_global_rect().has_point(get_global_mouse_position())
	if is_over and files.size() == 1:
		use_dropped_file(files[0])
