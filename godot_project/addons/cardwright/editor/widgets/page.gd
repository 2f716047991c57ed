@tool
extends MarginContainer
## A tab of the main screen. It is brought up to date only while in view, and says so when it has nothing to show.

const Look: GDScript = preload("look.gd")
const Subject: GDScript = preload("../subject.gd")

var subject: Subject
## Takes the page's controls.
var body: VBoxContainer = VBoxContainer.new()
## Takes the body's place while there is an obstacle. A page may add a way out to it.
var notice: VBoxContainer = VBoxContainer.new()
var notice_text: Label

var _is_stale: bool = true


func _init(shown: Subject = null) -> void:
	subject = shown
	subject.changed.connect(invalidate)
	visibility_changed.connect(_catch_up)
	theme_changed.connect(invalidate, CONNECT_DEFERRED)
	add_child(body)
	add_child(notice)
	notice.alignment = BoxContainer.ALIGNMENT_CENTER
	notice_text = Look.paragraph(notice, "", &"dim")
	notice_text.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER


func invalidate() -> void:
	_is_stale = true
	_catch_up()


## Brings the body up to date, or else gives the reason why it cannot be shown.
func _refresh() -> String:
	return ""


func _catch_up() -> void:
	if _is_stale and is_visible_in_tree():
		_is_stale = false
		notice_text.text = _refresh()
		notice.visible = not notice_text.text.is_empty()
		body.visible = not notice.visible
