package overwrite

import (
	"io/fs"
	"os"
	"syscall"
)

// identify follows links, and reports whether there is a file at their end.
func identify(path string) (fileID, fs.FileMode, bool) {
	name, err := syscall.UTF16PtrFromString(path)
	if err != nil {
		return fileID{}, 0, false
	}
	// Asking for no access needs no permission, and the flag lets folders be opened.
	const share = syscall.FILE_SHARE_READ | syscall.FILE_SHARE_WRITE | syscall.FILE_SHARE_DELETE
	handle, err := syscall.CreateFile(name, 0, share, nil, syscall.OPEN_EXISTING, syscall.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return fileID{}, 0, false
	}
	file := os.NewFile(uintptr(handle), path)
	defer file.Close()
	return identifyOpen(file)
}

func identifyOpen(file *os.File) (fileID, fs.FileMode, bool) {
	info, err := file.Stat()
	if err != nil {
		return fileID{}, 0, false
	} else if info.Mode()&streamModes != 0 {
		return fileID{}, info.Mode(), true // it has no index
	}
	var data syscall.ByHandleFileInformation
	err = syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &data)
	index := uint64(data.FileIndexHigh)<<32 | uint64(data.FileIndexLow)
	return fileID{uint64(data.VolumeSerialNumber), index}, info.Mode(), err == nil
}
