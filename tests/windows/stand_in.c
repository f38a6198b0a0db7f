/* Stands in for what the tests cannot have under Wine.
 *
 *   stand-in excel FILE        holds the file open as Excel does, until its input ends
 *   stand-in console COMMAND   runs the command, and closes its console once a file called "close" appears
 */

#include <stdio.h>
#include <wchar.h>
#include <windows.h>

static int excel(const wchar_t *name) {
    HANDLE file = CreateFileW(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) return 1;
    puts("open");
    fflush(stdout);
    while (getchar() != EOF) {}
    return 0;
}

/* Windows runs the program's handlers on a new thread, and ends it when they return or after five seconds. */
static int console(wchar_t *command) {
    STARTUPINFOW start = {.cb = sizeof start};
    PROCESS_INFORMATION program;
    if (!CreateProcessW(NULL, command, NULL, NULL, TRUE, 0, NULL, NULL, &start, &program)) return 1;
    while (!DeleteFileW(L"close")) {
        if (WaitForSingleObject(program.hProcess, 10) != WAIT_TIMEOUT) return 1;
    }
    void *handlers = (void *)GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "CtrlRoutine");
    HANDLE thread = CreateRemoteThread(program.hProcess, NULL, 0, handlers, (void *)CTRL_CLOSE_EVENT, 0, NULL);
    if (!handlers || !thread) return 1;
    WaitForSingleObject(thread, 5000);
    TerminateProcess(program.hProcess, 1);
    WaitForSingleObject(program.hProcess, INFINITE);
    return 0;
}

int wmain(int count, wchar_t **words) {
    if (count != 3) return 2;
    return wcscmp(words[1], L"excel") == 0 ? excel(words[2]) : console(words[2]);
}
