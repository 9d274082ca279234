// Gives the runtime's call stacks their Python frames.
#include <Python.h>
#include <frameobject.h>

#include "support/interpreter.h"

namespace kernscope::pytorch {
namespace {

constexpr size_t kDeepestScript = 16;

std::string text_of(PyObject* string) {
  PyObject* bytes = PyUnicode_EncodeFSDefault(string);
  const std::string text = bytes ? PyBytes_AsString(bytes) : "";
  Py_XDECREF(bytes);
  return text;
}

Script python_frames() {
  Script script;
  if (!Py_IsInitialized() || !PyGILState_GetThisThreadState()) return script;
  const PyGILState_STATE state = PyGILState_Ensure();
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);  // tensors are released while an exception is on its way, too
  PyFrameObject* frame = PyThreadState_GetFrame(PyThreadState_Get());
  while (frame && script.size() < kDeepestScript) {
    PyCodeObject* code = PyFrame_GetCode(frame);
    script.push_back({text_of(code->co_filename), PyFrame_GetLineNumber(frame), text_of(code->co_name)});
    Py_DECREF(code);
    Py_SETREF(frame, PyFrame_GetBack(frame));
  }
  Py_XDECREF(frame);
  PyErr_Restore(type, value, traceback);
  PyGILState_Release(state);
  return script;
}

int lock_without_python(pthread_mutex_t* mutex) {
  PyThreadState* held = Py_IsInitialized() && PyGILState_Check() ? PyEval_SaveThread() : nullptr;
  const int status = pthread_mutex_lock(mutex);
  if (held) PyEval_RestoreThread(held);
  return status;
}

const bool introduced = (interpreter = {python_frames, lock_without_python}, true);

}  // namespace
}  // namespace kernscope::pytorch
