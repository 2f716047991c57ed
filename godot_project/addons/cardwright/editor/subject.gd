@tool
extends RefCounted
## What the panels work on: a deck, or a run with its starting cards, under its package's last good content.

## Another was opened, the deck was edited, or the content has a new revision.
signal changed

const Packages: GDScript = preload("project/packages.gd")

## Null if a run is open by itself.
var deck: DeckLoadout
var folder: String
var run_id: StringName
## Null until the package has compiled without errors. Until then the deck must not be read, or it would compile too.
var content: CombatContent
## How often another deck or run has been opened.
var openings: int = 0

var _packages: Packages
var _revision: String


func _init(packages: Packages = null) -> void:
	_packages = packages
	_packages.changed.connect(_refresh.bind(false))


func open_deck(opened: DeckLoadout) -> void:
	openings += int(opened != deck)
	if deck:
		deck.changed.disconnect(_refresh)
	deck = opened
	if deck:
		deck.changed.connect(_refresh)
	_refresh()


func open_run(package_folder: String, id: StringName) -> void:
	openings += int([package_folder, id] != [folder, run_id])
	folder = package_folder
	run_id = id
	open_deck(null)


## [param follow] gives the new path of a folder that has moved.
func follow_package(follow: Callable) -> void:
	folder = follow.call(folder)
	_refresh()


func watcher() -> CombatWatcher:
	return _packages.watcher(folder)


func index() -> CombatIndex:
	return watcher().get_index() if watcher() else null


func title() -> String:
	if deck == null:
		return "%s (%s)" % [run_id, folder.trim_prefix("res://")]
	return deck.resource_path.get_file() if deck.resource_path and not deck.is_built_in() else "Built-in deck"


## For starting a run, as plain data.
func options() -> Dictionary:
	return {loadout = deck.to_dictionary()} if deck else {}


## Why there is nothing to work on; empty if there is something.
func obstacle() -> String:
	if folder.is_empty():
		return "Give the deck a Content Path in the Inspector." if deck else "Open a deck or a run above."
	if watcher() == null:
		return "There is no package in %s." % folder
	if content == null:
		return "The content has errors. The Content panel lists them." if watcher().is_ready() else "Compiling..."
	if content.get_current_id(&"runs", run_id) not in content.get_ids(&"runs"):
		return "The package has no run `%s`." % run_id if run_id else "Give the deck a Run ID in the Inspector."
	return ""


func _refresh(is_changed: bool = true) -> void:
	if deck:
		folder = deck.content_path
		run_id = deck.run_id
	content = watcher().get_content() if watcher() else null
	if deck and content:
		deck.use_content(content)
	var revision: String = content.get_revision() if content else obstacle()
	if is_changed or revision != _revision:
		_revision = revision
		changed.emit()
