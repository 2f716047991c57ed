extends Node
## Binds keys and controller buttons, and knows which device the player last used.

enum Device { MOUSE, TOUCH, KEYS, PAD }

## Each action's key, its controller button, and that button's name. A project that has one of the kit's own actions
## in its input map keeps its own bindings.
const BINDINGS: Dictionary[StringName, Array] = {
	&"ui_accept": [KEY_ENTER, JOY_BUTTON_A, "A"],
	&"ui_cancel": [KEY_ESCAPE, JOY_BUTTON_B, "B"],
	&"cardwright_menu": [KEY_ESCAPE, JOY_BUTTON_START, "Start"],
	&"cardwright_deck": [KEY_D, JOY_BUTTON_BACK, "Back"],
	&"cardwright_proceed": [KEY_E, JOY_BUTTON_Y, "Y"],
	&"cardwright_undo": [KEY_Z, JOY_BUTTON_X, "X"],
	&"cardwright_look": [KEY_F, JOY_BUTTON_RIGHT_STICK, "RS"],
	&"cardwright_draw_pile": [KEY_A, JOY_BUTTON_LEFT_SHOULDER, "LB"],
	&"cardwright_discard_pile": [KEY_S, JOY_BUTTON_RIGHT_SHOULDER, "RB"],
}

static var device: Device = Device.MOUSE


func _init() -> void:
	for action: StringName in BINDINGS:
		if not InputMap.has_action(action):
			InputMap.add_action(action)
		elif not action.begins_with("ui_"):
			continue
		var key: InputEventKey = InputEventKey.new()
		key.keycode = BINDINGS[action][0]
		var button: InputEventJoypadButton = InputEventJoypadButton.new()
		button.button_index = BINDINGS[action][1]
		button.device = -1
		InputMap.action_add_event(action, key)
		InputMap.action_add_event(action, button)


func _input(event: InputEvent) -> void:
	var used: Device = device
	if event is InputEventMouse:
		used = Device.TOUCH if event.device == InputEvent.DEVICE_ID_EMULATION else Device.MOUSE
	elif event.is_pressed() and event is not InputEventScreenTouch and event is not InputEventAction:
		used = Device.KEYS if event is InputEventKey else Device.PAD
	if used != device:
		device = used
		get_tree().call_group(&"cardwright_hinted", &"queue_redraw")


## Whether the player points at things, rather than moving the focus.
static func is_pointer() -> bool:
	return device in [Device.MOUSE, Device.TOUCH]


## What to press for an action, on the present device; empty if there is nothing.
static func hint(action: StringName) -> String:
	for event: InputEvent in InputMap.action_get_events(action):
		if event is InputEventKey and device in [Device.MOUSE, Device.KEYS]:
			return OS.get_keycode_string(maxi(event.keycode, event.physical_keycode)).left(3)
		if event is InputEventJoypadButton and device == Device.PAD:
			for binding: Array in BINDINGS.values():
				if binding[1] == event.button_index:
					return binding[2]
	return ""


## Has the mouse move the focus to a control, as it does to the addon's views. Tooltips then follow the focus alone.
static func focus_on_hover(control: Control) -> void:
	control.mouse_entered.connect(
		func() -> void:
			if control.focus_mode != Control.FOCUS_NONE:
				control.grab_focus()
	)
	control.mouse_exited.connect(
		func() -> void:
			if control.has_focus():
				control.release_focus()
	)
