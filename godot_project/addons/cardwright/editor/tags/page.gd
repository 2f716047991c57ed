@tool
extends "../widgets/page.gd"
## The tag tree: what each tag resolves to, and where it is used.

const Constants: GDScript = preload("constants.gd")
const Row: GDScript = preload("../widgets/row.gd")
const RowList: GDScript = preload("../widgets/row_list.gd")
const Source: GDScript = preload("../project/source.gd")
const Sources: GDScript = preload("sources.gd")

## A tree with more matches than this starts folded.
const MAX_UNFOLDED: int = 150
const MAX_NAMED: int = 40

var source: OptionButton
var search: LineEdit
var tree: Tree = Tree.new()
var facts: RichTextLabel = RichTextLabel.new()
var uses: RowList = RowList.new(_make_use_row, true)

var _sources: Sources
var _registry: TagRegistry
## The children of each tag that matches or has a descendant that does. The roots are under the empty name.
var _children: Dictionary[String, PackedStringArray] = {}
var _is_unfolded: bool
var _tag: String
var _uses: Array[Dictionary] = []
var _uses_title: Label


func _init(shown: Subject = null, sources: Sources = null, constants: Constants = null) -> void:
	super(shown)
	_sources = sources
	var bar: HBoxContainer = Look.bar(body)
	source = Look.chooser(bar, "The tag file, or a package", 180, invalidate)
	search = Look.search_box(bar, "Search tags", rebuild)
	var hint: String = "Write a script with a constant for each tag, and keep it up to date"
	Look.button(bar, "Constants...", &"Script", hint, constants.ask_for_script)
	var split: Control = Look.fill(body, HSplitContainer.new())
	Look.fill(split, tree)
	Look.sink(tree)
	tree.hide_root = true
	tree.item_collapsed.connect(func(item: TreeItem) -> void: _unfold.call_deferred(item))
	tree.item_selected.connect(_on_item_selected)
	var side: Control = Look.fill(split, VBoxContainer.new(), 1.6)
	facts.selection_enabled = true
	facts.meta_clicked.connect(_follow_link, CONNECT_DEFERRED)
	Look.fill(side, facts)
	facts.custom_minimum_size.y = Look.scaled(96)
	_uses_title = Look.label(side)
	Look.fill(side, uses, 3)
	uses.clicked.connect(_open_use)
	uses.activated.connect(_open_use)


func rebuild() -> void:
	var count: int = 0
	var kept: Dictionary[String, bool] = {}
	_children = {"": PackedStringArray()}
	for tag: String in _registry.get_tags():
		if search.text and not tag.containsn(search.text) and not _registry.get_description(tag).containsn(search.text):
			continue
		count += 1
		while tag and tag not in kept:
			kept[tag] = true
			var parent: String = tag.left(maxi(tag.rfind("."), 0))
			_children.get_or_add(parent, PackedStringArray()).append(tag)
			tag = parent
	_is_unfolded = count <= MAX_UNFOLDED
	tree.clear()
	_add_children(tree.create_item(), "")


func show_tag(tag: String) -> void:
	_tag = tag if _registry.has_tag(tag) else ""
	_uses = _sources.uses(source.text, _tag) if _tag else ([] as Array[Dictionary])
	uses.placeholder = "No file names it. The engine gives some tags by itself." if _tag else ""
	uses.show_rows(_uses.size())
	_uses_title.text = "Uses, with those of its descendants (%d)" % _uses.size() if _tag else "Uses"
	facts.clear()
	if _tag.is_empty():
		facts.push_color(Look.color(&"dim"))
		facts.add_text("Select a tag to see what it resolves to and where it is used.")
		return
	facts.push_font(get_theme_font(&"bold", &"EditorFonts"))
	facts.add_text(tag)
	facts.pop()
	if _registry.get_description(tag):
		facts.add_text("\n" + _registry.get_description(tag))
	var implied: Array = Array(_registry.get_implied(tag)).filter(func(other: String) -> bool: return other != tag)
	_add_tags("Is a kind of", implied.filter(func(other: String) -> bool: return _registry.is_a(tag, other)))
	_add_tags("Also gives", implied.filter(func(other: String) -> bool: return not _registry.is_a(tag, other)))
	var implies_it: Callable = func(other: String) -> bool: return other != tag and tag in _registry.get_implied(other)
	_add_tags("Is given by", Array(_registry.get_tags()).filter(implies_it))


func _refresh() -> String:
	var paths: PackedStringArray = _sources.paths()
	if paths.is_empty():
		return "Tags come from packages, and from the tag file in Project Settings > Cardwright > Tags. There are none yet."
	Look.offer(source, paths)
	_registry = _sources.registry(source.text)
	rebuild()
	show_tag(_tag)
	return ""


func _on_item_selected() -> void:
	if tree.get_selected().get_metadata(0) != _tag:
		show_tag(tree.get_selected().get_metadata(0))


func _follow_link(tag: String) -> void:
	show_tag(tag)
	rebuild()
	tree.ensure_cursor_is_visible()


func _add_children(parent: TreeItem, parent_tag: String) -> void:
	for tag: String in _children.get(parent_tag, PackedStringArray()):
		var item: TreeItem = parent.create_child()
		item.set_text(0, tag.substr(tag.rfind(".") + 1))
		item.set_metadata(0, tag)
		item.set_tooltip_text(0, tag)
		if tag == _tag:
			item.select(0)
		if _is_unfolded:
			_add_children(item, tag)
		elif tag in _children:
			item.create_child()
			item.collapsed = true


func _unfold(item: Variant) -> void:
	if is_instance_valid(item) and not item.collapsed and item.get_first_child().get_metadata(0) == null:
		item.get_first_child().free()
		_add_children(item, item.get_metadata(0))


func _add_tags(title: String, tags: Array) -> void:
	if tags.is_empty():
		return
	facts.push_color(Look.color(&"dim"))
	facts.add_text("\n%s: " % title)
	facts.pop()
	for tag: String in tags.slice(0, MAX_NAMED):
		facts.add_text("" if tag == tags[0] else ", ")
		facts.push_meta(tag, RichTextLabel.META_UNDERLINE_ON_HOVER)
		facts.push_color(Look.color(&"accent"))
		facts.add_text(tag)
		facts.pop()
		facts.pop()
	if tags.size() > MAX_NAMED:
		facts.add_text(" and %d more" % (tags.size() - MAX_NAMED))


func _make_use_row(index: int) -> Row:
	return Row.new(_uses[index].path.trim_prefix("$").trim_prefix("."), Source.describe(_uses[index]))


func _open_use(index: int) -> void:
	Source.open(_uses[index])
