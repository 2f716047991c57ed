@tool
extends VBoxContainer
## The bottom panel: every problem in the project's content. A click opens the file at its line.

## The panel's title, which counts the problems, should change.
signal summary_changed(title: String, icon_name: StringName)

const Look: GDScript = preload("widgets/look.gd")
const Packages: GDScript = preload("project/packages.gd")
const Row: GDScript = preload("widgets/row.gd")
const RowList: GDScript = preload("widgets/row_list.gd")
const Source: GDScript = preload("project/source.gd")

var list: RowList = RowList.new(_make_row)

var _packages: Packages
## Each has its `heading` row, its `count` of problems, and `problem`, which gives one by position.
var _sections: Array[Dictionary] = []


func _init(packages: Packages = null) -> void:
	_packages = packages
	custom_minimum_size.y = Look.scaled(130)
	Look.fill(self, list)
	list.clicked.connect(open)
	list.activated.connect(open)


func _ready() -> void:
	_packages.changed.connect(_refresh)
	_refresh()


func open(index: int) -> void:
	var found: Variant = _at(index)
	if found is Dictionary:
		Source.open(found)


func _refresh() -> void:
	_sections.clear()
	var errors: int = _packages.tag_file.problems.size()
	var folders: PackedStringArray = _packages.outermost_folders()
	if errors > 0:
		var problems: Array[Dictionary] = _packages.tag_file.problems
		_add_section(_packages.tag_file.path, errors, errors, problems.get, _packages.tag_file.registry != null)
	for folder: String in folders:
		var watcher: CombatWatcher = _packages.watcher(folder)
		errors += watcher.get_problem_count(true)
		if watcher.get_problem_count() > 0:
			var has_good: bool = watcher.get_index() != null
			_add_section(
				folder, watcher.get_problem_count(), watcher.get_problem_count(true), watcher.get_problem, has_good
			)
	var total: int = 0
	for section: Dictionary in _sections:
		total += section.count
	list.placeholder = "No problems in %s." % Look.counted(folders.size(), "package")
	if folders.is_empty():
		list.placeholder = "The project has no package yet. Project > Tools > Cardwright > New Game Rules writes one."
	list.show_rows(total + _sections.size())
	var icon_name: StringName = &"StatusError" if errors > 0 else &"StatusWarning" if total > 0 else &""
	summary_changed.emit("Content (%d)" % total if total > 0 else "Content", icon_name)


func _add_section(path: String, count: int, errors: int, problem: Callable, has_good: bool) -> void:
	var heading: Row = Row.new(
		path, "%s, %s" % [Look.counted(errors, "error"), Look.counted(count - errors, "warning")]
	)
	heading.is_heading = true
	if errors > 0 and has_good:
		heading.trailing = "The last good revision stays in use"
	_sections.append({heading = heading, count = count, problem = problem})


## A heading's Row, or a problem.
func _at(index: int) -> Variant:
	for section: Dictionary in _sections:
		if index <= section.count:
			return section.heading if index == 0 else section.problem.call(index - 1)
		index -= section.count + 1
	return Row.new()


func _make_row(index: int) -> Row:
	var problem: Variant = _at(index)
	if problem is Row:
		return problem
	var row: Row = Row.new(Look.sentence(problem.message), "", Source.describe(problem))
	if problem.get("suggestion"):
		row.title += " Did you mean `%s`?" % problem.suggestion
	row.icon = &"StatusWarning" if problem.get("severity") == "warning" else &"StatusError"
	row.tooltip = "%s\n%s, at %s\n%s" % [row.title, row.trailing, problem.path, problem.code]
	return row
