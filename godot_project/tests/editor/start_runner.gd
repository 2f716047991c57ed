@tool
extends EditorPlugin
## Makes the editor's scene tree the test runner. With `--script`, the editor would leak a tree of its own.


func _enter_tree():
	if OS.get_cmdline_user_args():
		get_tree().set_script(load("res://tests/support/runner.gd"))
		get_tree().call_deferred("_initialize")
