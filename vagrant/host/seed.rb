require "json"

module Rendler
  # A small disk from which cloud-init makes Vagrant's user at the first boot. It is written here,
  # because no program that makes a file system is on all of Linux, macOS and Windows.
  module Seed
    SECTOR = 512
    SECTORS = 2048
    # With clusters of 16 KB each file takes one, and the table of them fits in a sector.
    CLUSTER = 32 * SECTOR
    LABEL = "CIDATA".ljust(11)

    def self.disk
      fat12("meta-data" => { "instance-id" => "rendler" }.to_json,
            "user-data" => "#cloud-config\n#{user_data.to_json}\n")
    end

    def self.user_data
      user = {
        name: "vagrant",
        # libvirt and QEMU show the checkout with the host's owners.
        uid: Process.uid.zero? ? 1000 : Process.uid,
        shell: "/bin/bash",
        sudo: "ALL=(ALL) NOPASSWD:ALL",
        # Vagrant replaces these at its first login.
        ssh_authorized_keys: Vagrant.source_root.join("keys/vagrant.pub").readlines(chomp: true)
      }
      { users: [user], preserve_hostname: true }
    end

    # The layout is that of Microsoft's FAT specification: a sector each for the boot record, the
    # table and the root folder, and then the files.
    def self.fat12(files)
      boot = ["\xEB\x3C\x90", "RENDLER", SECTOR, CLUSTER / SECTOR, 1, 1, SECTOR / 32, SECTORS, 0xF8, 1,
              32, 2, 0, 0, 0x80, 0, 0x29, 1, LABEL, "FAT12", 0xAA55]
             .pack("a3 A8 v C v C v v C v v v V V C C C V a11 A8 @510 v")
      # Two reserved entries, and the ends of the two files, at 12 bits each.
      table = "\xF8\xFF\xFF\xFF\xFF\xFF"
      folder = [LABEL, 0x08].pack("a11 C @32")
      files.each_with_index { |(name, text), index| folder << entry(name, 2 + index, text.bytesize) }
      [boot, table, folder, *files.values]
        .pack("a#{SECTOR}" * 3 + "a#{CLUSTER}" * 2 + "@#{SECTORS * SECTOR}")
    end

    # A long name of up to 12 characters, and the short entry that it belongs to.
    def self.entry(name, cluster, size)
      short = "#{name[0, 6].upcase}~1".ljust(11)
      checksum = short.bytes.reduce { |sum, byte| ((sum >> 1) + (sum << 7) + byte) & 0xFF }
      long = (name.codepoints + [0] + [0xFFFF] * 12).first(13)
      [0x41, *long[0, 5], 0x0F, 0, checksum, *long[5, 6], 0, *long[11, 2]].pack("C v5 C3 v9") +
        [short, 0x20, cluster, size].pack("a11 C @26 v V")
    end

    private_class_method :user_data, :fat12, :entry
  end
end
