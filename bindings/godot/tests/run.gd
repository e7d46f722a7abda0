extends SceneTree
## Runs each `test_` function of each `*_test.gd` in a new space. An error that it does not expect fails it.
## Further arguments select tests by a part of their name.


class ErrorLog:
	extends Logger
	var messages := []

	func _log_error(_function, _file, _line, code, rationale, _notify, _type, _backtraces):
		messages.append(code + rationale)


func _initialize():
	var errors := ErrorLog.new()
	var counts := [0, 0]
	var wanted := Array(OS.get_cmdline_user_args())
	OS.add_logger(errors)
	await process_frame
	for file in Array(DirAccess.get_files_at("res://")).filter(func(it): return it.ends_with("_test.gd")):
		for method in load(file).get_script_method_list():
			var is_wanted = wanted.is_empty() or wanted.any(func(it): return it in method.name)
			if method.name.begins_with("test_") and is_wanted:
				var test = load(file).new()
				test.errors = errors.messages
				root.add_child(test)
				await test.call(method.name)
				test.free()
				counts[int(not errors.messages.is_empty())] += 1
				if errors.messages:
					printerr("FAILED: ", method.name)
					errors.messages.clear()
	print("%d passed, %d failed" % counts)
	quit(int(counts[1] > 0 or counts[0] == 0 or not errors.messages.is_empty()))
